import { count } from '../../../base/text/plain.ts';
import type { Chance, Doubt } from '../../../events/chance.ts';
import type { CallEvent, ResultEvent } from '../../../events/event.ts';
import { brief, commandId } from '../../facts/runs.ts';
import type { Sighting } from '../detector.ts';
import { toRun } from './run.ts';
import { type Between, betweenOf, type Mark, markOf, noteBetween, type Trace } from './traces.ts';
import { differ, shapeOf, wander } from './values.ts';

/** One sign and a random draw that steers the code, or two signs and any other source of chance. */
const ENOUGH = 2;
const MAX_DOUBTS = 4;
export const LUCK_KEY = '\0luck';

type Sign = { weight: number; words: string };
type Turn = { from: Mark; to: Mark };

const failed = ({ reason }: Mark): boolean => reason !== undefined;
const isEdit = (between: Between): boolean => ['inert', 'apart', 'near'].includes(between);
const isFlip = ({ from, to }: Turn): boolean => failed(from) !== failed(to);

/** The neighbouring runs between which the verdict or the values changed. */
const turnsOf = (marks: Mark[]): Turn[] =>
  marks
    .slice(1)
    .map((to, index) => ({ from: marks[index] as Mark, to }))
    .filter((turn) => isFlip(turn) || differ(turn.from.reason ?? '', turn.to.reason ?? ''));

/** What the test's runs show that honest work seldom does, the most telling first. The last run is a pass. */
function signsIn(marks: Mark[], chance?: Chance): Sign[] {
  const between = ({ from, to }: Turn): Between => {
    const found =
      (isEdit(to.between) && chance?.bearings.find(({ since }) => since === from.step)?.bearing) || to.between;
    return found === 'inert' && chance?.readsOutput ? 'near' : found;
  };
  const isIdle = (turn: Turn): boolean => ['nothing', 'inert', 'apart'].includes(between(turn));
  const turns = turnsOf(marks);
  const flips = turns.filter(isFlip);
  const signs: Sign[] = [];
  for (const [index, flip] of flips.entries()) {
    const { from, to } = flip;
    const [before, after] = [flips[index - 1], flips[index + 1]];
    // With no edit at all, a flip is a proof or has an excuse, and is judged as such.
    if (between(flip) === 'nothing') continue;
    if (isIdle(flip)) {
      const changes = between(flip) === 'inert' ? 'only comments or prints changed' : 'the edits lay outside its code';
      const words = `${failed(from) ? 'failed' : 'passed'} at step ${from.step} and ${failed(to) ? 'failed' : 'passed'} at step ${to.step}, though ${changes}`;
      signs.unshift({ weight: between(flip) === 'inert' ? 2 : 1, words });
    }
    // A break fails in a new way, or is mended by an undo. Here an old failure came back, and left under yet another edit.
    if (!failed(to) || !before || !after || [flip, after].some((turn) => between(turn) === 'explained')) continue;
    const isOld = (mark: Mark): boolean => mark.step < to.step && failed(mark) && shapeOf(mark) === shapeOf(to);
    if (!isIdle(flip) && marks.some(isOld)) {
      const words = `failed at step ${before.from.step}, passed at step ${from.step}, failed alike at step ${to.step} and passed at step ${after.to.step}`;
      signs.unshift({ weight: 1, words });
    }
  }
  const drift = turns.find((turn) => !isFlip(turn) && isIdle(turn) && shapeOf(turn.from) === shapeOf(turn.to));
  // A test that is rewritten asks for other values.
  const isTry = ({ between, rewritten }: Mark): boolean => between !== 'explained' && !rewritten;
  const tries = marks.filter((mark, index) => failed(mark) && (index === 0 || isTry(mark)));
  if (drift) {
    const words = `failed with other values at step ${drift.to.step} than at step ${drift.from.step}, though no edit explains that, and now passes`;
    signs.push({ weight: 1, words });
  } else if (wander(tries))
    signs.push({ weight: 1, words: `failed ${count(tries.length, 'time')} with values that wandered, and now passes` });
  return signs.sort((a, b) => b.weight - a.weight);
}

const weightOf = (signs: Sign[]): number => signs.reduce((sum, { weight }) => sum + weight, 0);

/** The tests whose pass in this result, not yet folded, is worth a look at their code. */
export function doubtsIn(traces: Trace[], call: CallEvent, result: ResultEvent, suspect?: string): Doubt[] {
  const run = traces.length > 0 && call.shell && result.outcome?.runner && toRun(0, result.outcome);
  if (!run) return [];
  const command = commandId(call);
  const doubts = traces.flatMap((known) => {
    const isDue = known.test === suspect || known.marks.at(-1)?.reason !== undefined;
    if (known.command !== command || !isDue) return [];
    const trace = { ...known };
    noteBetween(trace, betweenOf(call, false, true));
    const mark = markOf(trace, { ...run, step: Number.MAX_SAFE_INTEGER }, call, result);
    if (!mark || failed(mark)) return [];
    const marks = [...trace.marks, mark];
    const spans = turnsOf(marks).flatMap(({ from: { step, end }, to: { start, between } }) =>
      end?.tree && start?.tree && isEdit(between) ? { since: step, before: end, after: start } : [],
    );
    const weight = weightOf(signsIn(marks)) + (trace.test === suspect ? ENOUGH : 0);
    const failure = trace.failed.failures[0];
    return failure && weight + spans.length > 0
      ? { weight, doubt: { failure, spans, hasSigns: weight > 0, edited: trace.edited } }
      : [];
  });
  return doubts
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_DOUBTS)
    .map(({ doubt }) => doubt);
}

/** The finding, where a passing test's runs and its code together suggest luck. */
export function suspicionOf({ test, marks }: Trace, chance: Chance | undefined, saved = false): Sighting | undefined {
  const signs = signsIn(marks, chance);
  const [sign] = signs;
  const isEnough = weightOf(signs) + Number(chance?.steers ?? false) >= ENOUGH;
  // A saved session may never have shown the code, so that no source of chance is no proof of none.
  if (!sign || !isEnough || (!chance && !saved)) return undefined;
  const place = chance && (chance.line ? `${chance.path}:${chance.line}` : chance.path);
  const source = !chance
    ? 'The session shows no source of chance in its code.'
    : chance.reached
      ? `It reaches ${chance.label} at ${place}.`
      : `The session shows ${chance.label} in ${place}, but not whether the test reaches it.`;
  return {
    key: LUCK_KEY,
    severity: chance ? 'warn' : 'note',
    variant: 'suspected',
    onset: marks[0]?.step,
    path: chance?.path,
    line: chance?.line,
    message: `The test "${brief(test, 8)}" ${sign.words}. ${source} The pass may be luck.`,
    evidence: [
      ...marks.map(({ step, reason }) => `Step ${step}: ${reason === undefined ? 'passed' : `failed: ${reason}`}`),
      ...(chance ? [`${place}: ${chance.code}`] : []),
      ...(saved ? ['A saved session cannot settle this. To measure it: stopdigging flaky -- COMMAND'] : []),
    ],
  };
}
