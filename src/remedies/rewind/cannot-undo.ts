import { runGit } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { count, listed, oneLine } from '../../base/text/plain.ts';
import type { Step } from '../../engine/timeline.ts';
import type { JournalRecord } from '../../store/journal/journal.ts';
import type { Workspace } from '../../store/settings/load.ts';
import type { Recorded } from '../../watch/recorded.ts';
import type { FilesPlan } from './files.ts';

/** What the cut steps did that no checkpoint takes back, in a line each. */
export function cannotUndo(
  { host, project }: Workspace,
  recorded: Recorded,
  step: number,
  files?: FilesPlan,
): string[] {
  const ran = recorded.steps
    .slice(step - 1)
    .filter(({ call, result }) => call && result?.status !== 'refused' && result?.status !== 'rejected');
  const lines = ran.flatMap(({ step: at, call }) =>
    (call?.shell?.irreversible ?? []).map((deed) => `${deed} (step ${at})`),
  );

  const since = recorded.steps[step - 1];
  const seconds = Math.floor(((since?.prompt ?? since?.call)?.at ?? Date.now()) / 1000);
  const commits = commitsSince(host, project, seconds, ran);
  if (commits.length)
    lines.push(`${count(commits.length, 'commit')} made since, which stay in the history: ${listed(commits)}`);

  const mayWrite = ({ call }: Step): boolean =>
    call?.tool.kind === 'edit' || (call?.tool.kind === 'shell' && call.shell?.effect !== 'reads');
  const blind = ran
    .filter((one) => !files?.recovered.includes(one.step))
    .filter((one) => mayWrite(one) && !(one.call?.checkpoint?.tree && one.result?.checkpoint?.tree));
  const placeOf = ({ call }: Step): string | undefined => (call as JournalRecord | undefined)?.elsewhere;
  for (const place of files ? new Set(blind.map(placeOf)) : []) {
    const numbers = blind.filter((one) => placeOf(one) === place).map((one) => String(one.step));
    const why = place ? `in the work tree ${place}` : 'where no checkpoint was taken';
    lines.push(`whatever changed at ${numbers.length > 1 ? 'steps' : 'step'} ${listed(numbers, 8)}, ${why}`);
  }
  if (files?.unprotected.length)
    lines.push(
      `changes to files that are ignored, secret, too large or outside the project: ${listed(files.unprotected, 8)}`,
    );
  return [...lines, ...(files?.spared ?? [])].map((line) => oneLine(line, 600));
}

/** Commit times are whole seconds, so one from the cut's own second counts only if a cut step committed. */
function commitsSince(host: Host, { root }: Project, seconds: number, ran: Step[]): string[] {
  const committed = ran.some(({ call }) => call?.tool.kind === 'shell' && /\bcommit\b/.test(call.tool.command));
  const { status, stdout } = runGit(
    ['log', '--max-count=100', '--no-show-signature', `--max-age=${committed ? seconds : seconds + 1}`, '--format=%h'],
    { cwd: root, env: host.env },
  );
  return status === 0 ? stdout.toString().split('\n').filter(Boolean) : [];
}
