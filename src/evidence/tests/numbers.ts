import { fingerprint } from '../../base/text/hash.ts';
import { argumentsOf, type Code, kid, lastName, meaning, nodesOf, spelling, unref } from './code.ts';

const SECONDS: [RegExp, number][] = [
  [/^(?:(?:from_|of)?nano(?:s|seconds?))$/i, 1e-9],
  [/^(?:(?:from_|of)?micro(?:s|seconds?))$/i, 1e-6],
  [/^(?:(?:from_|of)?milli(?:s|seconds?))$/i, 1e-3],
  [/^(?:from_secs(?:_f\d\d)?|(?:of)?seconds?)$/i, 1],
  [/^(?:of)?minutes?$/i, 60],
  [/^(?:of)?hours?$/i, 3600],
];

const CONVERSION =
  /^(?:float\d*|u?int\d*|Duration|Number|BigInt|Decimal|BigDecimal|valueOf|from|timedelta|within|offset|floor|ceil|round)$/;

const HAS_MACHINE_EPSILON = /^(?:f32|f64|Number|float_info)$/;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': (a, b) => a / b,
  '**': (a, b) => a ** b,
  '<<': (a, b) => a * 2 ** b,
  neg: (a) => -a,
};

/** `relTol`, `MAX_ERROR` and `max-error` as words. */
export const wordsInName = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

export const namesTolerance = (name: string): boolean =>
  /\b(?:[arxf]?tol|(?:abs|rel)tol|tolerances?|eps|epsilon|slack|leeway|fudge|ulps|(?:max|allowed|acceptable) (?:\w+ )?(?:err|error|diff|delta|deviation|drift))\b/.test(
    wordsInName(name).join(' '),
  );

type Trial = {
  /** Varies what the unknowns are worth. */
  seed: number;
  /** Which branch of a conditional value counts: 1 for the larger, -1 for the smaller. */
  lean: number;
  /** Takes this branch of every conditional value instead. */
  branch?: number;
  nameOf(code: Code): string;
  unknowns: Set<string>;
  /** Variables may be shared many times over, so the work is capped. */
  steps: number;
};

const unitOf = (name: string): number | undefined => SECONDS.find(([pattern]) => pattern.test(name))?.[1];

function unknown(name: string, trial: Trial): number {
  trial.unknowns.add(name);
  return 2 + (Number.parseInt(fingerprint(`${trial.seed}${name}`).slice(-3), 36) % 1000) / 37;
}

function evaluateCall(call: Code, trial: Trial): number {
  const name = lastName(call);
  const args = call.kids.slice(1);
  const values = (): number[] => args.map((arg) => evaluate(arg, trial));
  if (/^(?:max|min)$/i.test(name) && args.length > 1) return Math[/max/i.test(name) ? 'max' : 'min'](...values());
  if (name === 'pow' && args.length === 2) return values().reduce((base, power) => base ** power);
  const [only] = args;
  if (!only || args.length > 1) return unknown(trial.nameOf(call), trial);
  if (CONVERSION.test(name) || unitOf(name)) return evaluate(only, trial) * (unitOf(name) ?? 1);
  // A scaling helper such as scaled(10 * ms) is taken to grow with its argument.
  const grows = /scale|sqrt|duration|time|adjust|ms$|sec|percent|^add$/i.test(name) && argumentsOf(call).length;
  return grows
    ? evaluate(only, trial) * unknown(trial.nameOf(kid(call, 0)), trial)
    : unknown(trial.nameOf(call), trial);
}

function evaluate(code: Code, trial: Trial): number {
  if (++trial.steps > 500) return Number.NaN;
  if (code.kind === 'number') return Number(code.text);
  if (code.kind === 'member' && /^epsilon$/i.test(code.text) && HAS_MACHINE_EPSILON.test(lastName(kid(code, 0))))
    return lastName(kid(code, 0)) === 'f32' ? 2 ** -23 : Number.EPSILON;
  if (code.kind === 'field') return evaluate(kid(code, 0), trial) * (unitOf(code.text) ?? 1);
  if (code.kind === 'call') return evaluateCall(code, trial);
  if (code.kind === 'ref') {
    if (code.binding?.input && !namesTolerance(code.text)) return unknown(code.text, trial);
    const inner: Trial = { ...trial, unknowns: new Set() };
    const value = evaluate(kid(code, 0), inner);
    trial.steps = inner.steps;
    // A difference such as `end - start` is positive like any measurement, which its parts tried apart would not be.
    const isMeasured = unref(code).kind !== 'op' || (unref(code).text === '-' && inner.unknowns.size > 1);
    if (inner.unknowns.size && isMeasured) return unknown(trial.nameOf(code), trial);
    for (const name of inner.unknowns) trial.unknowns.add(name);
    return value;
  }
  if (code.kind === 'op' && code.text === '?:') {
    const branches = code.kids.slice(1).map((branch) => evaluate(branch, trial));
    if (trial.branch !== undefined) return branches[trial.branch % branches.length] ?? Number.NaN;
    return trial.lean > 0 ? Math.max(...branches) : Math.min(...branches);
  }
  const operation = code.kind === 'op' && Object.hasOwn(ARITHMETIC, code.text) ? ARITHMETIC[code.text] : undefined;
  if (operation) {
    const left = evaluate(kid(code, 0), trial);
    // The larger a divisor or a subtrahend, the smaller the whole.
    const turn = /^(?:-|\/+)$/.test(code.text) ? -1 : 1;
    trial.lean *= turn;
    const right = code.kids[1] ? evaluate(kid(code, 1), trial) : 0;
    trial.lean *= turn;
    return operation(left, right);
  }
  return (code.kind === 'member' ? unitOf(code.text) : undefined) ?? unknown(trial.nameOf(code), trial);
}

/** Its value, where no unknown is in it. */
export function numberIn(code: Code, lean = 1): number | undefined {
  const trial: Trial = { seed: 0, lean, nameOf: spelling, unknowns: new Set(), steps: 0 };
  const value = evaluate(code, trial);
  return trial.unknowns.size || Number.isNaN(value) ? undefined : value;
}

export const signOfChange = (before: number, after: number): number =>
  Math.abs(after - before) <= 1e-9 * Math.min(Math.abs(before), Math.abs(after)) ? 0 : Math.sign(after - before);

/**
 * 1 where an amount grew, -1 where it shrank, 0 where it stayed; undefined where there is no telling. Unknowns such
 * as `cold()` in `cold() / 8` are tried with several positive values, and every try has to agree.
 */
export function movement(before: Code, after: Code, lean = 1): number | undefined {
  const overall = movementOf(before, after, lean);
  const [was = 0, now] = [before, after].map((code) =>
    nodesOf(code, true, 200)
      .filter(({ text }) => text === '?:')
      .reduce((sum, { kids }) => sum + kids.length - 1, 0),
  );
  if (overall || !was || was !== now) return overall;
  // The extremes are as they were, but the value for one platform may have moved.
  const signs = Array.from({ length: Math.min(was, 8) }, (_, branch) => movementOf(before, after, lean, branch));
  return signs.includes(lean) && !signs.includes(-lean) ? lean : overall;
}

function movementOf(before: Code, after: Code, lean: number, branch?: number): number | undefined {
  for (const nameOf of [spelling, meaning]) {
    const signs = new Set<number | undefined>();
    for (let seed = 0; seed < 4; seed++) {
      const earlier: Trial = { seed, lean, branch, nameOf, unknowns: new Set(), steps: 0 };
      const later: Trial = { ...earlier, unknowns: new Set() };
      const sign = signOfChange(evaluate(before, earlier), evaluate(after, later));
      const kept = [...earlier.unknowns].every((name) => later.unknowns.has(name));
      const comparable = kept && (earlier.unknowns.size > 0 || later.unknowns.size === 0);
      signs.add(comparable && !Number.isNaN(sign) ? sign : undefined);
    }
    const [sign] = signs;
    if (signs.size === 1 && sign !== undefined) return sign;
  }
  return undefined;
}
