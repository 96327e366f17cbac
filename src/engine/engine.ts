import { fingerprint } from '../base/text/hash.ts';
import { clip } from '../base/text/plain.ts';
import type { Doubt } from '../events/chance.ts';
import type {
  CallEvent,
  CostlyFact,
  Event,
  OpinionEvent,
  PromptEvent,
  ResultEvent,
  TurnEndEvent,
} from '../events/event.ts';
import { type Finding, isLiveAlarm } from '../events/finding.ts';
import type { Fact } from '../events/receipt.ts';
import type { Settings } from '../events/settings/settings.ts';
import { type Agreements, noteOffer, noteReply, noteToolAnswer } from './agreements.ts';
import { isStillEvidence, noteReruns, noteRunning, type Running } from './background.ts';
import {
  type Cases,
  noteAllowed,
  noteApproved,
  noteCall,
  noteLate,
  noteResponse,
  noteUserSpoke,
  type Origin,
  record,
  startCases,
} from './cases.ts';
import type { Context, Detector, Explanation, FileState, Moment } from './detectors/detector.ts';
import { DETECTORS } from './detectors/index.ts';
import { type Cues, cuesAfter } from './facts/cues.ts';
import type { Fault } from './facts/faults/fault.ts';
import { type Faults, follow, startFaults } from './facts/faults/follow.ts';
import { keepRecord, startRecord, type WorkRecord } from './facts/record/record.ts';
import { type Files, filesAtCall, filesAtResult, loseTrack, startFiles } from './file-state.ts';
import { isMistake } from './policy/advice.ts';
import { receiptOf } from './receipt/facts.ts';
import { followTurn, startTurn, type Turn } from './receipt/turn.ts';

// Every list is bounded, so that step 5,000 costs a hook what step 10 did.
const LIMITS = {
  recentIds: 300,
  openCalls: 64,
  earlyResults: 16,
  instructions: 12,
  instructionLength: 2000,
  // The latest prompt may be a whole plan.
  latestInstructionLength: 8000,
  mistakes: 100,
  lanes: 24,
};

export type OpenCall = { call: CallEvent; step: number; files: FileState; asked?: boolean };

/** Plain JSON. The same events always give the same state. */
export type EngineState = Agreements & {
  steps: number;
  toolCalls: number;
  tokens: number;
  recentIds: string[];
  open: OpenCall[];
  running: Running[];
  earlyResults: ResultEvent[];
  instructions: string[];
  files: Files;
  faults: Faults;
  /** Kept only where there is a judge. */
  cues?: Cues;
  record: WorkRecord;
  turn: Turn;
  /** The receipt when the turn last ended. One that goes on without a prompt may end again with nothing new. */
  ending?: { receipt: string; isNew: boolean };
  /** The latest steps that left a visible mistake in the agent's context. */
  mistakes: number[];
  /** Detector states by name: one set for the session, and one per lane for the streaks. */
  session: Record<string, unknown>;
  lanes: { lane: string; states: Record<string, unknown> }[];
  cases: Cases;
};

export type EngineOptions = {
  session: string;
  settings: Settings;
  root?: string;
  saved?: boolean;
  /** Told of every moment, for timelines. */
  onMoment?(moment: Moment): void;
  /** Told when a detector throws. That detector starts afresh, and the others carry on. */
  onFault?(error: unknown): void;
};

export const startState = (): EngineState => ({
  steps: 0,
  toolCalls: 0,
  tokens: 0,
  recentIds: [],
  open: [],
  running: [],
  earlyResults: [],
  instructions: [],
  files: startFiles(),
  faults: startFaults(),
  record: startRecord(),
  turn: startTurn(),
  mistakes: [],
  session: {},
  lanes: [],
  cases: startCases(),
});

function pushBounded<Item>(list: Item[], item: Item, max: number): Item {
  if (list.push(item) > max) list.shift();
  return item;
}

function take<Item>(list: Item[], matches: (item: Item) => boolean): Item | undefined {
  const index = list.findIndex(matches);
  return index < 0 ? undefined : list.splice(index, 1)[0];
}

const switchedOn = ({ detectors }: Settings): Detector[] => DETECTORS.filter(({ name }) => detectors[name] !== 'off');

export const factsAskedFor = (settings: Settings): CostlyFact[] =>
  switchedOn(settings).flatMap(({ asks = [] }) => asks);

/** Folds events, live or replayed, into findings. It does no I/O. */
export class Engine {
  readonly state: EngineState;
  private readonly options: EngineOptions;
  private readonly detectors: Detector[];

  constructor(options: EngineOptions, state: EngineState = startState()) {
    this.options = options;
    this.state = state;
    this.detectors = switchedOn(options.settings).flatMap((one) => (one.lasting ? [one, one.lasting] : one));
  }

  get findings(): Finding[] {
    return this.state.cases.list.map((known) => known.finding);
  }

  /** The facts of the latest turn, as far as it has got. */
  get receipt(): Fact[] {
    return this.options.settings.receipt ? receiptOf(this.state) : [];
  }

  openCall(id: string): OpenCall | undefined {
    return this.state.open.find(({ call }) => call.id === id);
  }

  /** The call that is waiting for this result. */
  callOf({ id, afterwards }: ResultEvent): CallEvent | undefined {
    return (afterwards ? this.state.running : this.state.open).find(({ call }) => call.id === id)?.call;
  }

  readonly doubtsAbout = (call: CallEvent, result: ResultEvent): Doubt[] =>
    this.detectors.flatMap(({ name, doubts }) => {
      const state = this.state.session[name];
      return state && doubts ? doubts(state, call, result) : [];
    });

  isRepeat(event: Event): boolean {
    if (!('id' in event) || !event.id) return false;
    if (event.type === 'result')
      return !this.callOf(event) && (event.afterwards || this.state.recentIds.includes(event.id));
    return this.state.recentIds.includes(event.id);
  }

  /** Returns the findings that this event opened or added to. */
  fold(event: Event): Finding[] {
    const { state } = this;
    if (this.isRepeat(event)) return [];
    if ('id' in event && event.id && event.type !== 'result') pushBounded(state.recentIds, event.id, LIMITS.recentIds);
    switch (event.type) {
      case 'prompt':
        return this.foldPrompt(event);
      case 'call':
        return this.foldCall(event);
      case 'result':
        return event.afterwards ? this.foldEnding(event) : this.foldResult(event);
      case 'message':
        return this.show({ type: 'message', step: state.steps, event });
      case 'turn-end':
        return this.foldTurnEnd(event);
      case 'compaction':
        return this.show({ type: 'compaction', step: state.steps, event });
      case 'opinion':
        return this.foldOpinion(event);
      case 'usage':
        state.tokens += event.input + event.output + event.cached;
        break;
      case 'response': {
        noteResponse(state.cases, event);
        // The turn did not end there after all, and its receipt was not shown.
        if (event.action === 'send-back' && !event.lane) state.ending = undefined;
        const held = event.action === 'ask' && event.held ? this.openCall(event.held) : undefined;
        if (held) held.asked = true;
        break;
      }
      case 'allow':
        noteAllowed(state.cases, event.finding);
    }
    return [];
  }

  private foldPrompt(event: PromptEvent): Finding[] {
    const { state } = this;
    noteUserSpoke(state.cases, event.tone);
    if (!event.tone?.continues) state.lanes = [];
    // The user had the files to themselves.
    loseTrack(state.files);
    state.ending = undefined;
    noteReply(state, event.text);
    state.instructions = state.instructions.map((text) => clip(text, LIMITS.instructionLength));
    pushBounded(state.instructions, clip(event.text, LIMITS.latestInstructionLength), LIMITS.instructions);
    return this.show({ type: 'prompt', step: ++state.steps, event }, event.id);
  }

  private foldTurnEnd(event: TurnEndEvent): Finding[] {
    const { state } = this;
    if (!event.lane) {
      noteOffer(state, event.text);
      const receipt = fingerprint(JSON.stringify(this.receipt));
      state.ending = { receipt, isNew: receipt !== state.ending?.receipt };
    }
    return this.show({ type: 'turn-end', step: state.steps, event, files: state.files.current });
  }

  private foldCall(event: CallEvent): Finding[] {
    const { state } = this;
    state.toolCalls++;
    noteCall(state.cases, event.lane);
    noteReruns(state.running, event);
    const open = { call: event, step: ++state.steps, files: filesAtCall(state.files, event) };
    pushBounded(state.open, open, LIMITS.openCalls);
    const found = this.show({ type: 'call', step: open.step, event, files: open.files }, event.id);
    const early = take(state.earlyResults, ({ id }) => id === event.id);
    return early ? [...found, ...this.foldResult(early)] : found;
  }

  private foldResult(event: ResultEvent): Finding[] {
    const { state } = this;
    const open = take(state.open, ({ call }) => call.id === event.id);
    if (!open) {
      pushBounded(state.earlyResults, event, LIMITS.earlyResults);
      return [];
    }
    const { call, step } = open;
    const approved = Boolean(open.asked) && event.status !== 'refused' && event.status !== 'interrupted';
    if (approved) noteApproved(state.cases, call.id);
    noteToolAnswer(state, call, event);
    const effect = filesAtResult(state.files, open.files, call, event, this.options.root);
    if (event.status === 'running') noteRunning(state.running, { call, step, files: state.files.current });
    return this.show({ type: 'result', step, event, call, approved, ...effect });
  }

  private foldEnding(event: ResultEvent): Finding[] {
    const running = take(this.state.running, ({ call }) => call.id === event.id);
    if (!running) return [];
    const { call, step, files } = running;
    const effect = { before: files, after: files, wrote: false, changed: [] };
    const moment: Moment = { type: 'result', step, event, call, approved: false, ...effect };
    if (isStillEvidence(running, this.state.files.current)) return this.show(moment);
    this.options.onMoment?.(moment);
    return [];
  }

  private foldOpinion({ finding: { detector, step, ...seen }, source, late }: OpinionEvent): Finding[] {
    if (this.options.settings.detectors[detector] === 'off') return [];
    const key = `${source}:${seen.target ?? ''}`;
    const found = record(
      this.state.cases,
      { ...seen, key },
      this.origin(detector, step ?? this.state.steps, seen.lane),
    );
    if (found && late) noteLate(this.state.cases, found);
    return found ? [found] : [];
  }

  private origin(detector: Origin['detector'], step: number, lane?: string): Origin {
    const { session, settings, saved = false } = this.options;
    return { session, settings, saved, detector, step, lane };
  }

  private explaining(explanation: Explanation): Finding[] {
    const names = DETECTORS.filter(({ explains }) => explains === explanation).map(({ name }) => name);
    return this.findings.filter(({ detector }) => names.includes(detector));
  }

  private followFaults(moment: Moment): Fault | undefined {
    if (this.detectors.length === 0) return undefined;
    try {
      return follow(this.state.faults, moment, this.options.root);
    } catch (error) {
      this.state.faults = startFaults();
      this.reportError(error);
      return undefined;
    }
  }

  private followWork(moment: Moment): void {
    try {
      const { state, options } = this;
      keepRecord(state.record, moment, options.root);
      if (options.settings.receipt) state.turn = followTurn(state.turn, moment, state.faults.recent, options.root);
    } catch (error) {
      // What was forgotten must not be taken for what never happened.
      this.state.record = { ...startRecord(), unreadAt: moment.step, opaqueAt: moment.step };
      this.state.turn = startTurn(moment.step);
      this.reportError(error);
    }
  }

  private reportError(error: unknown): void {
    if (!this.options.onFault) throw error;
    this.options.onFault(error);
  }

  /** Hands one moment to every detector, and records what they see. */
  private show(moment: Moment, pending?: string): Finding[] {
    const { state, options } = this;
    options.onMoment?.(moment);
    if (isMistake(moment.event)) pushBounded(state.mistakes, moment.step, LIMITS.mistakes);
    const { lane } = moment.type === 'result' ? moment.call : moment.event;
    const streaks =
      state.lanes.find((known) => known.lane === (lane ?? '')) ??
      pushBounded(state.lanes, { lane: lane ?? '', states: {} }, LIMITS.lanes);
    const { instructions, agreed = [], tokens } = state;
    const faultBack = this.followFaults(moment);
    this.followWork(moment);
    let asking: Detector;
    const context: Context = {
      settings: options.settings,
      root: options.root,
      saved: options.saved,
      instructions,
      agreed,
      tokens,
      faultBack,
      faults: state.faults.recent,
      record: state.record,
      ownFindings: () => this.findings.filter(({ detector }) => detector === asking.name),
      explainedAs: (explanation) =>
        this.explaining(explanation).filter((one) => one.detector !== asking.name && isLiveAlarm(one)),
      flakes: () => this.explaining('flake'),
      isAllowed: (target) => this.findings.some((one) => one.state === 'allowed' && one.target === target),
    };
    if (options.settings.judge) state.cues = cuesAfter(state.cues, moment, state.faults);
    const found: Finding[] = [];
    for (const detector of this.detectors) {
      const states: Record<string, unknown> = detector.scope === 'streak' ? streaks.states : state.session;
      asking = detector;
      try {
        states[detector.name] ??= detector.start();
        for (const seen of detector.observe(states[detector.name], moment, context) ?? []) {
          const origin = {
            ...this.origin(detector.name, moment.step, lane),
            pending,
          };
          const finding = record(state.cases, seen, origin);
          if (finding) found.push(finding);
        }
      } catch (error) {
        states[detector.name] = undefined;
        this.reportError(error);
      }
    }
    return found;
  }
}
