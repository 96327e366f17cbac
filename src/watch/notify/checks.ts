import type { Check } from '../../agents/install/installer.ts';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { count } from '../../base/text/plain.ts';
import { type NotifySettings, type Settings, wantsWebhook } from '../../events/settings/settings.ts';
import { postUnsent } from './announce.ts';
import { desktopProgram } from './desktop.ts';
import { readUnsent } from './outbox.ts';
import { webhookUrl } from './webhook.ts';

/** For `doctor`; empty where notifications are not set. It posts what is waiting, and no message of its own. */
export async function notifyChecks(host: Host, project: Project, { notify, mode }: Settings): Promise<Check[]> {
  if (!notify) return [];
  const checks: Check[] = [];
  if (notify.desktop) checks.push(await checked(() => checkDesktop(host)));
  if (wantsWebhook(notify)) checks.push(await checked(() => checkWebhook(host, project, notify)));
  if (checks.length && mode === 'observe')
    checks.push({ level: 'warn', text: 'In observe mode nothing is stopped, so nothing is announced.' });
  return checks;
}

async function checked(check: () => Check | Promise<Check>): Promise<Check> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof UserError) return { level: 'fail', text: error.message, next: error.next };
    throw error;
  }
}

function checkDesktop({ env }: Host): Check {
  const program = desktopProgram(env);
  const hasDesktop = env.DBUS_SESSION_BUS_ADDRESS || env.DISPLAY || env.WAYLAND_DISPLAY || env.XDG_RUNTIME_DIR;
  if (hasDesktop || !program.endsWith('notify-send'))
    return { level: 'ok', text: `A stop is shown on the desktop by ${program}.` };
  return {
    level: 'warn',
    text: 'This shell has no desktop session for notify-send to reach.',
    next: 'Over SSH or in a container, set "notify.webhookVariable" instead.',
  };
}

async function checkWebhook(host: Host, project: Project, notify: NotifySettings): Promise<Check> {
  const where = webhookUrl(notify, host.env).host;
  const waiting = readUnsent(project).length;
  const problem = await postUnsent(host, project, notify);
  if (problem) {
    return {
      level: 'fail',
      text: `${problem} ${count(readUnsent(project).length, 'notification is', 'notifications are')} kept for it.`,
      next: "Check the webhook's URL and the network, then run: stopdigging doctor",
    };
  }
  const caughtUp = waiting ? ` It has now taken ${count(waiting, 'notification')} that it had missed.` : '';
  return { level: 'ok', text: `A stop is posted to the webhook at ${where}.${caughtUp}` };
}
