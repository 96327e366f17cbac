import { fingerprint } from '../../../base/text/hash.ts';
import { listed, oneLine } from '../../../base/text/plain.ts';
import { normalise } from '../../../evidence/results/normalise.ts';
import { isEdit } from '../../facts/attempts.ts';
import { type BackgroundNoise, saysNothing } from '../../facts/background-noise.ts';
import { wasRequested } from '../../facts/requested.ts';
import { brief, commandId, commandOf, outcomeOfRun, toolId } from '../../facts/runs.ts';
import type { Context, Resolution, ResultMoment, Sighting } from '../detector.ts';

const RETRIES = 4;
/** Asking after several things that turn out not to exist is how a search goes. */
const RETRIES_OF_LOOKUP = 8;
const WINDOW_CALLS = 10;
const KEY = 'same-error';

const NOT_THERE = /\b404\b|(?<!command )not found|does ?n[o']t exist|no (?:results|match)/i;
/** Errors that are no obstacle: the user refused, the call was cancelled with its batch, or we held it. */
const NO_OBSTACLE = /\buser\b|sibling tool call|cancell?ed|stopdigging/i;

/** Code on the command line, or a library's. */
const NOT_THE_PROJECT = /^[<[]|^node:|\/(?:lib\/python[\d.]*|site-packages|node_modules)\//;

type Retry = { step: number; call: number; error: string; form: string; command: string };

export type Retries = { recent: Retry[]; reported?: string };

/** The obstacle that a call met. Failing tests and compiler errors are none: they are rerun to read more of them. */
function obstacleOf(moment: ResultMoment, noise: BackgroundNoise): { id: string; reason: string } | undefined {
  const { call, event } = moment;
  if (event.status === 'refused') {
    const reason = oneLine(event.output, 200);
    return reason && !NO_OBSTACLE.test(reason.slice(0, 80))
      ? { id: fingerprint(normalise(reason)), reason }
      : undefined;
  }
  const outcome = call.tool.kind === 'mcp' || call.tool.kind === 'other' ? event.outcome : outcomeOfRun(moment);
  const [failure] = outcome?.failures ?? [];
  const isInCode = failure?.path && !NOT_THE_PROJECT.test(failure.path);
  if (!outcome || !failure || outcome.runner || isInCode || saysNothing(outcome, noise)) return undefined;
  // Each reason counts once, however often the call printed it.
  const id = fingerprint([...new Set(outcome.failures.map(({ reason }) => normalise(reason)))].join());
  // A program that exits 0 may be showing errors on purpose.
  return event.status !== 'ok' || call.shell?.filtered ? { id, reason: failure.reason } : undefined;
}

/** One error that comes back however the call is worded, while no file is edited. */
export function watchRetries(
  state: Retries,
  moment: ResultMoment,
  { calls, noise, skip }: { calls: number; noise: BackgroundNoise; skip: boolean },
  context: Context,
): (Sighting | Resolution)[] {
  const { call, event, step } = moment;
  const obstacle = obstacleOf(moment, noise);
  const command = commandOf(call);
  const form = call.shell ? commandId(call) : toolId(call);
  const gotThrough = !obstacle && event.status === 'ok';
  state.recent = state.recent.filter(
    (one) => !isEdit(moment) && calls - one.call < WINDOW_CALLS && !(gotThrough && one.form === form),
  );
  const over = state.reported && !state.recent.some(({ error }) => error === state.reported);
  if (over) state.reported = undefined;
  const resolved: Resolution[] = over ? [{ key: KEY, resolved: true }] : [];
  if (!obstacle || skip) return resolved;

  state.recent.push({ step, call: calls, error: obstacle.id, form, command });
  const alike = state.recent.filter(({ error }) => error === obstacle.id);
  const refused = event.status === 'refused';
  // The very same call again is a plain repeat, which has its own count.
  if (!refused && alike.every((one) => one.form === form)) return resolved;
  const enough = NOT_THERE.test(obstacle.reason) ? RETRIES_OF_LOOKUP : RETRIES;
  if (alike.length < enough || wasRequested(alike.length, context)) return resolved;
  state.reported = obstacle.id;
  const tried = listed([...new Set(alike.map((one) => `\`${brief(one.command, 4)}\``))], 2);
  const next = refused
    ? 'Other wording is unlikely to lift a refusal. Say what needs permission, and what stays unchecked without it.'
    : 'The wording is not the cause. Check what the error itself names before another try.';
  const sighting: Sighting = {
    key: KEY,
    severity: 'warn',
    variant: refused ? 'same-refusal' : 'same-error',
    onset: alike[0]?.step,
    message: `${alike.length} calls since step ${alike[0]?.step} met the same ${refused ? 'refusal' : 'error'}: ${brief(obstacle.reason, 16)}`,
    advice: `Tried: ${tried}. ${next}`,
    evidence: alike.map((one) => `Step ${one.step}: ${one.command}`),
  };
  return [...resolved, sighting];
}
