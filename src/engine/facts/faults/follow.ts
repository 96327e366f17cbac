import { fingerprint } from '../../../base/text/hash.ts';
import { clip, oneLine } from '../../../base/text/plain.ts';
import type { PromptEvent } from '../../../events/event.ts';
import { errorLines } from '../../../evidence/faults/error-lines.ts';
import { typedPart } from '../../../evidence/faults/typed-part.ts';
import { normalise } from '../../../evidence/results/normalise.ts';
import { topicOf } from '../../../evidence/tone/topic.ts';
import type { Moment, ResultMoment } from '../../detectors/detector.ts';
import { fixedFiles, noteAccount, noteWork } from './attempt.ts';
import { type Attempt, addReport, type Fault, type FaultReport, hasReturned, learn } from './fault.ts';
import { faultMeant, type Joined, showsError } from './join.ts';

const MAX_FAULTS = 5;
const MAX_FETCHED = 8;
/** A fault that this many prompts in a row have not mentioned is taken to be gone. */
const FORGOTTEN_AFTER = 4;
/** A cause that comes later than this is no longer the agent's answer to the prompt. */
const STEPS_TO_ANSWER = 20;
/** As much of an output as a journal keeps, so that a live session and a saved one agree. */
const OUTPUT_LENGTH = 4000;

const FETCHES_CI =
  /\b(?:gh (?:run (?:view|watch)|pr checks|api \S*(?:\/logs|check-runs))|glab ci)\b|(?:job|run|workflow|pipeline)s?_logs?/;
const LOG_TIME = /\s*\d{4}-\d\d-\d\dT[\d:.]+Z\s*/;
const STATIC =
  /\b(?:TS\d{4}|E\d{4}|\w*lint\w*|clippy|mypy|tsc|type ?(?:check|error)s?\b(?!:)|compil\w+|build)\b|:\d+:\d+:? +(?:- )?error/i;

/** The faults of one session, whoever reports them. Plain JSON. */
export type Faults = {
  prompts: number;
  /** The one being worked on is last. */
  recent: Fault[];
  /** The agent has done or said something since the last prompt. */
  answered: boolean;
  /** The last prompt, where only what the agent makes of it can show that it was a report. */
  unsure?: { report: FaultReport; attached: string[]; hasOutput: boolean };
  /** The latest CI outputs, since fetching an old one again is no news. */
  fetched: string[];
};

export const startFaults = (): Faults => ({ prompts: 0, recent: [], answered: false, fetched: [] });

const wordsOf = (errors: string[]): string[][] =>
  errors.map((line) => topicOf(normalise(line.replace(/\bhttps?:\S+/g, '')))).filter((words) => words.length > 0);

function bringForward(state: Faults, fault: Fault): void {
  fault.prompt = state.prompts;
  state.recent = [...state.recent.filter((other) => other !== fault), fault].slice(-MAX_FAULTS);
}

function report(
  state: Faults,
  { fault, kinship }: Joined,
  seen: FaultReport,
  errors: string[] = [],
): Fault | undefined {
  bringForward(state, fault);
  learn(fault, [], wordsOf(errors));
  fault.isFault ||= kinship !== 'instruction';
  if (errors.length > 0 || fault.reports.length === 0) fault.isStatic = STATIC.test(seen.symptom);
  return addReport(fault, seen, kinship) && hasReturned(fault) ? fault : undefined;
}

function notePrompt(state: Faults, step: number, { text, tone = {} }: PromptEvent): Fault | undefined {
  const { answered } = state;
  const current = state.recent.at(-1);
  const said = typedPart(tone.calm ?? text);
  const reports = tone.persists || tone.pastesFailure || tone.complains || tone.shows;
  Object.assign(state, { answered: false, unsure: undefined });
  // A held prompt that is sent again, or sent calmly, is the same report. The advice must come with it.
  if (!answered && reports && current?.reports.at(-1)?.step === step - 1)
    return hasReturned(current) ? current : undefined;
  if (tone.continues && !reports && !tone.corrects) return undefined;

  state.prompts++;
  state.recent = state.recent.filter(({ prompt }) => prompt >= state.prompts - FORGOTTEN_AFTER);
  const errors = tone.pastesFailure ? errorLines(said) : [];
  const seen: FaultReport = {
    step,
    by: 'person',
    symptom: tone.symptom ?? oneLine(said, 200),
    insists: tone.persists || tone.corrects,
  };
  const joined = faultMeant(state.recent, said, tone, wordsOf(errors));
  if (joined) {
    learn(joined.fault, topicOf(said));
    joined.fault.said = topicOf(said);
    return report(state, joined, seen, errors);
  }
  // Until something is changed, what follows a report is talk about it: a question, a hint, a choice.
  if (current?.isFault && !current.attempt?.files.length && !reports && tone.mayReport && !tone.attached) {
    bringForward(state, current);
    return undefined;
  }
  const fault: Fault = {
    askedAt: step,
    prompt: 0,
    isFault: false,
    topic: [],
    said: topicOf(said),
    errors: [],
    reports: [],
    outlived: [],
    rounds: 0,
    fixes: 0,
  };
  learn(fault, topicOf(said));
  bringForward(state, fault);
  if (reports || tone.corrects) report(state, { fault, kinship: reports ? 'same' : 'instruction' }, seen, errors);
  if (!reports && (tone.mayReport || tone.attached))
    state.unsure = { report: seen, attached: tone.attached ?? [], hasOutput: Boolean(tone.pastes || tone.attached) };
  return undefined;
}

/** The last prompt has turned out to be a report: of the fault before it, if that has had a fix, or else a first one. */
function reportAfterAll(
  state: Faults,
  current: Fault,
  joined: Joined | undefined,
  errors: string[] = [],
): Fault | undefined {
  const seen = state.unsure?.report;
  if (!seen) return undefined;
  state.unsure = undefined;
  const told = { ...seen, symptom: oneLine(errors[0] ?? seen.symptom, 200) };
  const { attempt } = current;
  current.attempt = undefined;
  if (joined) state.recent = state.recent.filter((fault) => fault !== current);
  else current.reports = [];
  const target = joined ?? { fault: current, kinship: 'same' };
  const back = report(state, target, told, errors);
  target.fault.attempt = attempt;
  return back;
}

/** The agent edits the files of its last, untried fix again. After a report, an output or a new cause, that fix has failed. */
function noteAnotherGo(state: Faults, current: Fault): Fault | undefined {
  const { cause, files = [] } = current.attempt ?? {};
  const isRedone = (last?: Attempt): boolean =>
    Boolean(last && !last.triedBy && last.files.some((path) => files.includes(path)));
  if (current.back === 'next' && !hasReturned(current) && isRedone(current.outlived.at(-1))) {
    current.back = 'same-files';
    return current;
  }
  const before = state.recent.slice(0, -1).findLast(({ attempt }) => attempt?.files.length);
  if (!state.unsure || !(cause || state.unsure.hasOutput) || !before?.isFault || !isRedone(before.attempt))
    return undefined;
  return reportAfterAll(state, current, { fault: before, kinship: 'same-files' });
}

function noteAttachment(state: Faults, current: Fault, { call, event }: ResultMoment): Fault | undefined {
  const read = call.tool.kind === 'read' ? [call.tool.path] : (call.shell?.reads ?? []);
  if (!read.some((path) => state.unsure?.attached.some((name) => path.endsWith(name.replace(/^[~.]\//, '/')))))
    return undefined;
  const errors = errorLines(clip(event.output, OUTPUT_LENGTH).replace(/^ *\d+[\t→]/gm, ''));
  if (errors.length === 0) return undefined;
  const joined = faultMeant(state.recent.slice(0, -1), '', { pastesFailure: true }, wordsOf(errors));
  return reportAfterAll(state, current, joined, errors);
}

function noteCi(state: Faults, current: Fault, { call, event, step }: ResultMoment): Fault | undefined {
  const { tool } = call;
  if (!FETCHES_CI.test(tool.kind === 'shell' ? tool.command : tool.kind === 'mcp' ? tool.tool : '')) return undefined;
  const errors = errorLines(clip(event.output, OUTPUT_LENGTH));
  const [symptom] = errors;
  const id = fingerprint(errors.join('\n'));
  // A log has its times in it, so the same lines again are the same run's.
  if (!symptom || state.fetched.includes(id)) return undefined;
  state.fetched = [...state.fetched, id].slice(-MAX_FETCHED);
  const seen: FaultReport = { step, by: 'ci', symptom: oneLine(symptom.replace(LOG_TIME, ' '), 200) };
  const fault = state.recent.findLast((known) => known.attempt?.pushed && showsError(known, wordsOf(errors)));
  if (fault) return report(state, { fault, kinship: 'same' }, seen, errors);
  // What was changed before a first failure was no attempt at it.
  if (!current.isFault) Object.assign(current, { isFault: true, attempt: undefined, reports: [seen] });
  learn(current, [], wordsOf(errors));
  return undefined;
}

function noteResult(state: Faults, current: Fault, moment: ResultMoment, rootKnown: boolean): Fault | undefined {
  const back = noteAttachment(state, current, moment) ?? noteCi(state, current, moment);
  const fault = state.recent.at(-1) ?? current;
  const files = fixedFiles(moment, rootKnown);
  noteWork(fault, moment, files);
  const { outcome } = moment.event;
  // From here on, a cause that the agent names may be that of a slip of its own.
  const hasSlipped = outcome?.verdict === 'fail' && fault.attempt?.files.length;
  if (hasSlipped || moment.step - fault.askedAt > STEPS_TO_ANSWER) state.unsure = undefined;
  // What a run printed is what the person may paste next.
  if (outcome?.verdict === 'fail' && outcome.runner && fault.errors.length === 0)
    learn(fault, [], wordsOf(errorLines(clip(moment.event.output, OUTPUT_LENGTH))));
  if (files.length > 0) learn(fault, topicOf(files.map((path) => path.split('/').at(-1)).join(' ')));
  return back ?? (files.length > 0 ? noteAnotherGo(state, fault) : undefined);
}

/** Follows the session by one moment. Returns the fault that has just come back, if one has. */
export function follow(state: Faults, moment: Moment, root?: string): Fault | undefined {
  if (moment.type === 'prompt') return notePrompt(state, moment.step, moment.event);
  state.answered ||= moment.type !== 'compaction';
  const current = state.recent.at(-1);
  if (!current) return undefined;
  if (moment.type === 'result') return noteResult(state, current, moment, root !== undefined);
  if ((moment.type !== 'message' && moment.type !== 'turn-end') || moment.event.lane) return undefined;
  const closing = moment.type === 'turn-end';
  noteAccount(current, moment.step, moment.event.tone ?? {}, closing);
  if (closing) learn(current, topicOf(moment.event.text));
  const back = noteAnotherGo(state, current);
  const isFix = current.attempt?.files.length && (current.attempt.cause || moment.event.tone?.offersFix);
  if (closing && isFix) reportAfterAll(state, current, undefined);
  return back;
}
