import { count, listed, oneLine, plain } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import { MATERIAL_HEADING } from '../../store/current-plan.ts';
import { MAP_PATH } from '../../watch/map/path.ts';
import type { FlakyFinding } from '../flaky/flaky.ts';
import type { Baseline } from './baseline.ts';
import type { Touched } from './touched.ts';

const MAX_TESTS_LISTED = 15;
const MISSING = 'What is missing';

/** What is known before any model is asked. */
export type Facts = { task: string; baseline: Baseline; touched: Touched[]; map?: string };

/** A Markdown code span, which no text inside it can end. */
function code(text: string): string {
  const line = oneLine(text, 200);
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

function testList(title: string, findings: FlakyFinding[]): string[] {
  if (findings.length === 0) return [];
  const items = findings
    .slice(0, MAX_TESTS_LISTED)
    .map(({ target = '', failures, runs, evidence: [first = ''], causes: [cause] }) => {
      const reason = first.startsWith('Failed with: ') ? `: ${code(first.slice('Failed with: '.length))}` : '';
      return `- ${code(target)} failed ${failures} of ${count(runs, 'run')}${reason}${cause ? `. Likely cause: ${code(`${cause.path}:${cause.line}`)}` : ''}`;
    });
  const more = findings.length - items.length;
  return [title, [...items, ...(more ? [`- and ${more} more`] : [])].join('\n')];
}

export function baselineText({ command, runs, failing, flaky, problem }: Baseline): string {
  if (!command)
    return 'No test command was found, so there is no baseline. Name one with `stopdigging plan --check CMD`.';
  if (problem)
    return `${code(command)} could not be run, which may be the first thing to mend. \`--check CMD\` names another command.\n\n${plain(problem).replace(/^/gm, '    ')}`;
  const ran = `${code(command)} was run ${count(runs, 'time')} before any change`;
  if (failing.length + flaky.length === 0) return `${ran}, and never failed.`;
  return [
    `${ran}.`,
    ...testList('Already failing:', failing),
    ...testList('Flaky, so a result says nothing about a change:', flaky),
  ].join('\n\n');
}

/** `written` is the model's part; without it, `missing` says why there is none. */
export function planText(
  { task, baseline, touched, map }: Facts,
  { written, missing }: { written?: string; missing?: string },
): string {
  const files = touched.map(
    ({ path, symbols, why }) =>
      `- ${code(path)}${symbols.length ? `: ${listed(symbols.map(code), 4)}` : ''} (${oneLine(why)})`,
  );
  const parts = [
    '# Plan',
    '## Task',
    plain(task).trim(),
    ...(written ? [plain(written)] : []),
    ...(missing ? [`## ${MISSING}`, missing] : []),
    '## Baseline',
    baselineText(baseline),
    MATERIAL_HEADING,
    files.length
      ? `Found by the task's words and by following calls, so it may be incomplete.\n\n${files.join('\n')}`
      : "No code matches the task's words.",
    ...(map ? [`The algorithm map is in ${code(MAP_PATH)}. Read it first, and keep it true.`] : []),
  ];
  return `${redact(parts.join('\n\n'))}\n`;
}

/** What to tell the agent. Where the file holds only our facts, the agent is to write the plan, and not yet to follow it. */
export const promptFor = (file: string, isWritten: boolean): string =>
  isWritten
    ? `Follow ${file}`
    : `Read ${file} and the code that it lists. It has the task and facts, but no plan yet. Replace its section "${MISSING}" with three: Prerequisites (what must come first, in order, and why), Steps (small ones, each with a check), and When to stop and ask. Change no other file, and stop there so that I can read it.`;
