import { execa } from 'execa';
import { UserError } from '../../base/system/errors.ts';
import type { Env } from '../../base/system/host.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { oneLine } from '../../base/text/plain.ts';
import { escapeMarkup, type Notice } from './notice.ts';

const TIMEOUT_MS = 20_000;

const APPLESCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

// Windows shows a toast only for a registered application, so this one goes under PowerShell's own id.
const POWERSHELL = [
  "$ErrorActionPreference = 'Stop'",
  '$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]',
  '$xml = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02)',
  "$texts = $xml.GetElementsByTagName('text')",
  '[void]$texts.Item(0).AppendChild($xml.CreateTextNode($env:STOPDIGGING_TITLE))',
  '[void]$texts.Item(1).AppendChild($xml.CreateTextNode($env:STOPDIGGING_BODY))',
  String.raw`$id = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'`,
  '$manager::CreateToastNotifier($id).Show([Windows.UI.Notifications.ToastNotification]::new($xml))',
].join('; ');

const PROGRAMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'osascript', win32: 'powershell' };

/** The scripts are constants: the text reaches them as arguments or variables. */
export function desktopArguments({ title, lines }: Notice, platform: NodeJS.Platform): { args: string[]; env?: Env } {
  const body = lines.join('\n');
  if (platform === 'darwin') return { args: [...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', title, body] };
  if (platform === 'win32') {
    return {
      args: ['-NoProfile', '-NonInteractive', '-Command', POWERSHELL],
      env: { STOPDIGGING_TITLE: title, STOPDIGGING_BODY: body },
    };
  }
  // notify-send expands backslash escapes in the body, which could spell out markup. The title has neither.
  return { args: ['--app-name=stopdigging', '--', title, escapeMarkup(body).replaceAll('\\', '\\\\')] };
}

export function desktopProgram(env: Env): string {
  const name = PROGRAMS[process.platform] ?? 'notify-send';
  const path = findProgram(name, env);
  if (path) return path;
  throw new UserError(
    `Desktop notifications need ${name}, which is not on the PATH.`,
    `Install it${name === 'notify-send' ? ' (libnotify-bin or libnotify)' : ''}, or set "notify.desktop" to false.`,
  );
}

export async function showOnDesktop(notice: Notice, env: Env): Promise<void> {
  const program = desktopProgram(env);
  const command = desktopArguments(notice, process.platform);
  const { failed, timedOut, stderr, exitCode, code } = await execa(program, command.args, {
    env: { ...env, ...command.env },
    extendEnv: false,
    timeout: TIMEOUT_MS,
    reject: false,
  });
  if (!failed) return;
  const why = timedOut ? 'it did not end in time' : oneLine(stderr, 200) || `it exited ${exitCode ?? code ?? null}`;
  throw new Error(`${program} showed no notification: ${why}`);
}
