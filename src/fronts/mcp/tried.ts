import { count, listed, oneLine } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import { summarise } from '../../engine/timeline.ts';
import { isAlarm } from '../../events/finding.ts';
import { effectText, type LedgerEntry, latestVerdicts } from '../../remedies/prune/ledger.ts';
import { reasonsOf } from '../../watch/judge/digest.ts';
import type { Recorded } from '../../watch/recorded.ts';

const MAX = { attempts: 30, findings: 5, ledger: 30 };

const latest = (lines: string[], max: number): string[] =>
  lines.length > max ? [`(${lines.length - max} earlier ones are left out.)`, ...lines.slice(-max)] : lines;

/** An attempt is the changes up to a run, with what came of it. They are described and not quoted: a model repeats what it is shown. */
function attemptsIn({ steps, header }: Recorded): string[] {
  const lines: string[] = [];
  const firstSeen = new Map<string, number>();
  const pending = new Map<string | undefined, { from: number; paths: Set<string> }>();
  const changesOf = (paths: Set<string>): string => `changed ${oneLine(listed([...paths], 5), 300)}`;
  for (const step of steps) {
    const { call, result, changed = [] } = step;
    if (!call) {
      lines.push(`Step ${step.step}: the user said ${JSON.stringify(oneLine(step.prompt.text, 120))}`);
      continue;
    }
    if (!result) continue;
    const isRun =
      call.tool.kind === 'shell' &&
      call.shell?.effect !== 'reads' &&
      (call.shell?.effect !== 'writes' || call.shell.runsTests || result.status !== 'ok');
    if (changed.length && call.shell?.effect !== 'checks') {
      const open = pending.get(call.lane) ?? { from: step.step, paths: new Set() };
      pending.set(call.lane, { from: open.from, paths: new Set([...open.paths, ...changed]) });
    }
    const { summary, result: ending = 'no failure shown' } = summarise(step, header.root);
    if (call.tool.kind === 'edit' && result.status !== 'ok')
      lines.push(`Step ${step.step}: an edit to ${oneLine(summary)}: ${ending}`);
    if (!isRun) continue;
    const open = pending.get(call.lane);
    pending.delete(call.lane);
    const [reasons, signature = ''] = [reasonsOf(result), result.outcome?.signature];
    const earlier = reasons ? firstSeen.get(signature) : undefined;
    if (reasons && !earlier) firstSeen.set(signature, step.step);
    const detail = earlier ? `, as at step ${earlier}` : reasons && ` (${oneLine(reasons, 200)})`;
    const when = open && open.from < step.step ? `Steps ${open.from} to ${step.step}` : `Step ${step.step}`;
    lines.push(
      `${when}: ${open ? `${changesOf(open.paths)}; ` : ''}ran \`${oneLine(summary, 80)}\`: ${ending}${detail}`,
    );
  }
  return [
    ...lines,
    ...[...pending.values()].map(({ from, paths }) => `From step ${from}: ${changesOf(paths)}; not run yet`),
  ];
}

function ledgerLine({ verdict, description, files, effect, metric, reason }: LedgerEntry): string {
  const measured = effect ? ` Gain ${effectText(effect)} on \`${oneLine(metric, 80)}\`.` : '';
  return `${verdict}: ${oneLine(description, 160)} (${oneLine(listed(files), 200)}).${measured} ${oneLine(reason, 240)}`;
}

/** The session's attempts with each result, what the watchdog has found, and the project's ledger. */
export function describeTried(recorded: Recorded | undefined, ledger: LedgerEntry[]): string {
  const found = (recorded?.report.findings ?? []).filter((finding) => isAlarm(finding) && finding.state === 'open');
  const measured = latestVerdicts(ledger);
  const sections = [
    recorded
      ? [
          `Session ${oneLine(recorded.header.session)}, ${count(recorded.steps.length, 'step')}:`,
          ...latest(attemptsIn(recorded), MAX.attempts),
        ]
      : [
          'No session has been recorded in this project. The user can install the hooks that record one: stopdigging init',
        ],
    found.length
      ? [
          'Open findings:',
          ...latest(
            found.map(({ detector, message }) => `${detector}: ${oneLine(message, 400)}`),
            MAX.findings,
          ),
        ]
      : [],
    measured.length
      ? [
          'Changes that were measured in this project. One marked drop need not be tried again:',
          ...latest(measured.map(ledgerLine), MAX.ledger),
        ]
      : ['The ledger is empty: no change has been measured with stopdigging try or prune.'],
  ];
  return sections.flatMap((lines) => (lines.length ? lines.map(redact).join('\n') : [])).join('\n\n');
}
