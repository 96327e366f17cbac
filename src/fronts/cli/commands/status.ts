import type { Command } from 'commander';
import { ago, count, oneLine } from '../../../base/text/plain.ts';
import { whatWasDone } from '../../../engine/policy/done.ts';
import { wordingFor } from '../../../engine/policy/handling.ts';
import { adviceLine } from '../../../engine/policy/messages.ts';
import { summarise } from '../../../engine/timeline.ts';
import { type Finding, isAlarm } from '../../../events/finding.ts';
import { readJudging } from '../../../watch/judge/log.ts';
import { describeUsage } from '../../../watch/judge/usage.ts';
import { isPaused } from '../../../watch/pause.ts';
import { findJournal, type Recorded, replay } from '../../../watch/recorded.ts';
import { statusLine } from '../../../watch/status-line.ts';
import { here } from '../context.ts';
import { colors, formatFinding, print, printJson, wrap } from '../output.ts';
import { withSession } from '../session-context.ts';
import { spell } from '../spelling.ts';
import { formatStep } from '../timeline-view.ts';

const LATEST_STEPS = 15;

type Options = { session?: string; json?: boolean; all?: boolean; line?: boolean };

export function define(command: Command): void {
  command
    .option('--session <id>', 'this session, by its id or the start of it')
    .option('--all', 'every step and every note')
    .option('--line', 'one short line for a status bar; empty while all is well')
    .option('--json', 'print the report as JSON')
    .addHelpText('after', '\nExample:\n  stopdigging status --all')
    .action(status);
}

async function status({ session, json, all, line }: Options): Promise<void> {
  const { host, project, settings } = line ? here() : withSession(session);
  if (line) return print(statusLine(project, settings, session));
  const recorded = replay(project, findJournal(project, session), settings);
  const { report, receipt, steps, responses, advice, state, damaged } = recorded;
  const paused = isPaused(project);
  const judging = readJudging(recorded.journal);
  const { calls, failed, tokens } = judging;
  const judge = settings.judge || calls ? { calls, failed, tokens } : undefined;
  if (json) {
    printJson({
      ...report,
      receipt,
      paused,
      stopped: Boolean(state.cases.stop),
      advice,
      judge,
      timeline: steps.map((step) => summarise(step, project.root)),
      responses: responses.map(({ step, action, stop, findings }) => ({
        step,
        action,
        stop,
        findings: findings.map(({ id }) => id),
      })),
    });
    return;
  }
  const facts = [
    count(steps.length, 'step'),
    report.tokens && count(report.tokens, 'token'),
    report.endedAt && `last active ${ago(Date.parse(report.endedAt))}`,
  ];
  print(
    `${colors.bold(`${oneLine(report.agent)} ${oneLine(report.session)}`)}  ${colors.dim(facts.filter(Boolean).join(', '))}`,
  );
  if (judge) print(colors.dim(describeUsage(host, settings.judge, judging)));
  if (paused) print(colors.yellow('Watching is paused. To go on, run: stopdigging resume'));
  if (settings.mode === 'observe') print(colors.dim('In observe mode: nothing is said to the agent.'));
  if (damaged)
    print(colors.yellow(`${count(damaged, 'record')} of the journal could not be read, and the rest is shown.`));
  print();
  printTimeline(recorded, all);
  print();
  printFindings(recorded, all);
  if (receipt.length)
    print(`\n${colors.bold(state.turn.hasEnded ? 'Receipt for the latest turn' : 'Receipt for this turn so far')}`);
  for (const { message } of receipt) print(wrap(message, '  '));
}

/** The latest steps, and from earlier on those where trouble began or the watchdog spoke. */
function printTimeline({ steps, responses, report, header }: Recorded, all?: boolean): void {
  const alarms = report.findings.filter(isAlarm);
  const marked = new Set([...responses.map(({ step }) => step), ...alarms.map(({ onset }) => onset), 1]);
  let last = 0;
  for (const step of steps) {
    if (!all && step.step <= steps.length - LATEST_STEPS && !marked.has(step.step)) continue;
    if (step.step > last + 1) print(colors.dim(`    …  ${count(step.step - last - 1, 'step')}`));
    last = step.step;
    print(formatStep(summarise(step, header.root)));
    for (const response of responses.filter((other) => other.step === step.step)) {
      const { stop, findings } = response;
      const done = whatWasDone(response);
      print(
        (stop ? colors.red : colors.yellow)(`       ◆ stopdigging ${done} (${oneLine(findings[0]?.detector ?? '')})`),
      );
    }
  }
}

function printFindings({ report, advice, state }: Recorded, all?: boolean): void {
  const shown = report.findings.filter((finding) => all || isAlarm(finding));
  const notes = report.findings.length - shown.length;
  for (const finding of shown) {
    print(formatFinding(finding, finding.state === 'open' || all ? 8 : 0));
    print(colors.dim(`        ${standingOf(finding)}\n`));
  }
  if (shown.length === 0) print('No findings.');
  if (notes) print(colors.dim(`${count(notes, 'note')}; to see them, run: ${spell('stopdigging status --all')}`));
  const stop = report.findings.find(({ id }) => id === state.cases.stop?.finding);
  if (stop)
    print(colors.bold(wrap(`The agent is stopped until you reply. ${oneLine(wordingFor(stop).question, 600)}`, '')));
  if (advice) print(adviceLine(advice, spell));
}

function standingOf({ id, state, spent }: Finding): string {
  const cost = spent?.calls
    ? `${count(spent.calls, 'call')}${spent.tokens ? ` and ${count(spent.tokens, 'token')}` : ''} since the onset. `
    : '';
  return (
    cost +
    (state === 'open'
      ? `If this is intended: ${spell(`stopdigging allow ${oneLine(id)}`)}`
      : state === 'allowed'
        ? 'Allowed.'
        : 'Over.')
  );
}
