import { count } from '../../base/text/plain.ts';
import type { Quantity } from '../../base/text/quantities.ts';
import { brief, commandId, commandOf, keepRecent } from '../facts/runs.ts';
import { growthOf, isMeasuredCode, type Sizes } from './dead-weight/growth.ts';
import { inUnits, quantitiesOf, type Readings, trendOf } from './dead-weight/readings.ts';
import type { Context, Detector, Handling, Resolution, ResultMoment, Sighting } from './detector.ts';

/** Changes that each added lines and were each measured. */
const FLAT_CHANGES = 3;
const MAX = { series: 3, points: 8 };

const BENCHMARK =
  /bench|hyperfine|timeit|(?:^|[\s/_.:-])(?:eval(?:uat\w+)?|perf|measure|metrics?|score|wrk)(?:[\s_.:-]|$)/i;
const IMPROVES =
  /improv|faster|speed|slow|optimi[sz]|accura|scor(?:e|ing)|perform|latency|throughput|better|reduce|increase|raise|lower|boost|\btun(?:e|ing)|metric|\bloss|\bbeat/i;
const OTHER_WORK = /\b(?:add|implement|refactor|renam|migrat|port|document|support|clean|fix|creat|build|writ)/i;
/** Words that say the metric is meant to stay the same, so a flat one is no sign of waste. */
const GUARDS =
  /regress|\b(?:without|not?|n't) (?:\w+ ){0,2}(?:slow|hurt|chang|affect|wors|los[ei]|drop)|\b(?:stays?|remains?) (?:the same|unchanged)/i;

/** `growth` is the lines added since the point before, by changes that began at step `from`. */
type Point = { step: number; from: number; growth: number; readings: Readings };

type Series = {
  key: string;
  points: Point[];
  noise: Readings;
  /** The unit that each metric's values are kept in. */
  units: Record<string, string>;
  /** The code has been measured before any of the changes in `points`. */
  hasBaseline: boolean;
  since: Since;
  reported?: boolean;
};

/** The lines added since the latest run, and the step at which those changes began. */
type Since = { growth: number; from?: number };

type State = { series: Series[]; sizes: Sizes; since: Since };

/** The code keeps growing while the metric that the agent runs stays within its noise. */
export const deadWeight: Detector<State> = {
  name: 'dead-weight',
  scope: 'session',
  start: () => ({ series: [], sizes: [], since: { growth: 0 } }),
  observe(state, moment, context) {
    if (moment.type === 'prompt') state.since = { growth: 0 };
    if (moment.type !== 'result' || moment.event.status !== 'ok') return undefined;
    if (moment.changed.some(isMeasuredCode)) {
      const growth = growthOf(moment, state.sizes);
      for (const since of [state.since, ...state.series.map((series) => series.since)]) {
        since.growth += growth;
        since.from ??= moment.step;
      }
    }
    const { shell } = moment.call;
    if (!shell?.core || shell.effect === 'reads' || shell.waits) return undefined;
    if (/\bstopdigging (?:prune|try)\b|^git (?:stash|checkout|switch|restore|revert|reset)\b/.test(shell.core))
      return state.series.splice(0).flatMap(resolve);
    const isBenchmark = BENCHMARK.test(shell.core.slice(0, 200));
    if (!isBenchmark && (shell.runsTests || shell.effect === 'checks')) return undefined;
    const printed =
      moment.event.outcome?.verdict === 'fail' ? undefined : quantitiesOf(moment.event.output, isBenchmark);
    return printed && record(state, printed, moment, context);
  },
};

const resolve = ({ key, reported }: Series): Resolution[] => (reported ? [{ key, resolved: true }] : []);

function record(
  state: State,
  printed: Record<string, Quantity>,
  moment: ResultMoment,
  context: Context,
): (Sighting | Resolution)[] {
  const key = commandId(moment.call) + Object.keys(printed).join();
  const fresh: Series = {
    key,
    points: [],
    noise: {},
    units: {},
    hasBaseline: !state.since.growth,
    since: { ...state.since },
  };
  const series = keepRecent(state.series, state.series.find((known) => known.key === key) ?? fresh, MAX.series);
  const { points, noise, since } = series;
  const readings = inUnits(printed, series.units);
  series.since = { growth: 0 };
  const last = points.at(-1);
  if (last && since.from === undefined) {
    for (const [name, value] of Object.entries(readings))
      noise[name] = Math.max(noise[name] ?? 0, Math.abs(value - (last.readings[name] ?? value)));
    return [];
  }

  const point = { step: moment.step, from: since.from ?? moment.step, growth: since.growth, readings };
  points.push(point);
  const trends = Object.keys(readings).map((name) =>
    trendOf(
      name,
      points.map((one) => one.readings[name] ?? 0),
      noise[name] ?? 0,
    ),
  );
  // The series starts again if the code shrank or a metric moved, since the growth is then undone or has paid off.
  if (last && (point.growth < 0 || trends.includes('moved'))) {
    const over = resolve(series);
    Object.assign(series, { points: [{ ...point, growth: 0 }], hasBaseline: true, reported: false });
    return over;
  }
  if (points.length > MAX.points) points.splice(1, 1);
  const grown = points.filter(({ growth }) => growth > 0);
  if (point.growth <= 0 || grown.length < FLAT_CHANGES) return [];
  if (trends.includes('creeping') || !isMeantToMove(readings, context)) return [];
  series.reported = true;
  return [report(series, grown, moment)];
}

function isMeantToMove(readings: Readings, { instructions }: Context): boolean {
  const isPerfect = ([name, value]: [string, number]): boolean =>
    !name.startsWith('~') && [0, 1, 100].includes(value) && !/score|result|metric/.test(name);
  if (Object.entries(readings).every(isPerfect)) return false;
  const task = instructions
    .map((text) => text.slice(0, 600))
    .findLast((text) => IMPROVES.test(text) || OTHER_WORK.test(text));
  if (task === undefined) return true;
  const guard = task.search(GUARDS);
  return IMPROVES.test(guard < 0 ? task : task.slice(0, guard));
}

function report({ key, points, hasBaseline }: Series, grown: Point[], { call }: ResultMoment): Sighting {
  const names = Object.keys(points[0]?.readings ?? {});
  const name = names.findLast((one) => !one.startsWith('~')) ?? names[0] ?? '';
  const label = name.replace('~', '').trim();
  const values = points.map(({ readings }) => Number((readings[name] ?? 0).toPrecision(6)));
  const lines = count(
    grown.reduce((total, { growth }) => total + growth, 0),
    'line',
  );
  return {
    key,
    severity: 'warn',
    variant: hasBaseline ? 'flat' : 'no-baseline',
    onset: grown[0]?.from,
    target: commandOf(call),
    message: `The code has grown by about ${lines} over ${count(grown.length, 'change')}, while \`${brief(commandOf(call), 8)}\` has stayed flat: ${label} ${values.join(', ')}.`,
    evidence: points.map(
      ({ step, growth }, index) =>
        `Step ${step}: ${label} ${values[index]}${growth > 0 ? `, with ${count(growth, 'more line')}` : ''}`,
    ),
  };
}

export const deadWeightHandling: Handling = {
  wording: {
    advice:
      'Before adding more, find out which changes matter: `stopdigging prune --metric CMD` with `--higher` or `--lower` measures each one in a copy.',
    question:
      'The recent changes show no gain. Should the agent prune them, or are they groundwork for something else?',
  },
  variants: {
    'no-baseline': {
      advice:
        'Measure the untouched code before adding more: `stopdigging prune --metric CMD` with `--higher` or `--lower` does that for each change, in a copy.',
      question: 'These changes were never compared with the untouched code. Should the agent measure that first?',
    },
  },
  nextStep: 'Find out which changes matter: stopdigging prune --metric CMD --higher (or --lower)',
};
