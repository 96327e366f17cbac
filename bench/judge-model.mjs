// Scores `scan` on labelled sessions with and without a real model as the judge. Opt-in: it needs a server and sessions.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { dist, scratchProject } from './support.mjs';

const USAGE = `node bench/judge-model.mjs LABELS --url URL --model NAME [--questions N] [--minutes N]
LABELS has one {"file": PATH, "digging": BOOLEAN} a line, with paths from its own folder.
--questions caps the questions per session (default 50), and --minutes the whole run.`;

const text = { type: 'string' };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { url: text, model: text, questions: { ...text, default: '50' }, minutes: { ...text, default: '600' } },
});
const [labels] = positionals;
if (!labels || !values.url || !values.model) {
  console.error(USAGE);
  process.exit(2);
}

const jsonLines = (lines) => lines.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));

/** Digging and healthy sessions by turns, so that a run that is cut short has seen as many of each. */
function byTurns(rows) {
  const seen = { true: 0, false: 0 };
  return rows.map((row) => ({ ...row, turn: seen[row.digging]++ })).sort((a, b) => a.turn - b.turn);
}

const { home, root, env } = scratchProject();
const deadline = Date.now() + Number(values.minutes) * 60_000;
const judge = {
  provider: 'openai',
  url: values.url,
  model: values.model,
  maxCalls: Number(values.questions),
  timeoutSeconds: 1800,
};
mkdirSync(join(home, '.config/stopdigging'), { recursive: true });
writeFileSync(join(home, '.config/stopdigging/config.json'), JSON.stringify({ judge }));

/** Nothing once the time is up. */
function judged(file) {
  const timeout = Math.max(1, Math.round(deadline - Date.now()));
  const run = spawnSync(process.execPath, [dist('cli.js'), 'scan', '--judge', '--json', file], {
    cwd: root,
    env,
    encoding: 'utf8',
    timeout,
    maxBuffer: 1 << 28,
  });
  if (run.error?.code === 'ETIMEDOUT') return undefined;
  if (run.status !== 0) throw new Error(run.stderr);
  const reports = jsonLines(run.stdout);
  const alarms = reports.flatMap(({ findings }) => findings).filter(({ severity }) => severity !== 'note');
  const total = (key) => reports.reduce((sum, report) => sum + (report.judge?.[key] ?? 0), 0);
  return {
    detectors: alarms.some(({ variant }) => variant !== 'judge'),
    judge: alarms.some(({ variant }) => variant === 'judge'),
    both: alarms.length > 0,
    calls: total('calls'),
    failed: total('failed'),
    tokens: total('tokens'),
    problem: /the last: (.*)\./.exec(run.stderr)?.[1],
  };
}

const rows = byTurns(jsonLines(readFileSync(labels, 'utf8')));
const results = [];
for (const { file, digging } of rows) {
  const result = judged(resolve(dirname(labels), file));
  if (!result) break;
  results.push({ digging, ...result });
  console.error(JSON.stringify({ file, ...results.at(-1) }));
}

const share = (digging, who) => {
  const group = results.filter((result) => result.digging === digging);
  return `${group.filter((result) => result[who]).length} of ${group.length}`;
};
const sum = (key) => results.reduce((total, result) => total + result[key], 0);
console.log(
  `${values.model}: ${results.length} of ${rows.length} sessions, at most ${values.questions} questions each`,
);
console.log(`${sum('calls')} questions, ${sum('failed')} with no verdict that counts, ${sum('tokens')} tokens`);
for (const who of ['detectors', 'judge', 'both'])
  console.log(`${who.padEnd(10)} caught ${share(true, who)} digging, flagged ${share(false, who)} healthy`);
