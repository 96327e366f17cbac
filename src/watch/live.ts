import { existsSync, renameSync } from 'node:fs';
import { basename } from 'node:path';
import { readManifest } from '../agents/install/manifest.ts';
import type { HookCall, Known, LiveAgent } from '../agents/live/dialect.ts';
import { logFault } from '../base/system/faults.ts';
import type { Host } from '../base/system/host.ts';
import { takeLock } from '../base/system/lock.ts';
import { type Project, realPath } from '../base/system/project.ts';
import { decide } from '../engine/policy/decide.ts';
import { withReceipt } from '../engine/receipt/show.ts';
import type { CallEvent, Event, ResponseEvent } from '../events/event.ts';
import { isAlarm } from '../events/finding.ts';
import type { Opening, Response } from '../events/response.ts';
import type { Settings } from '../events/settings/settings.ts';
import { Store } from '../store/checkpoints/store.ts';
import { logActivity } from '../store/journal/activity.ts';
import { type Header, JOURNAL_VERSION, type JournalRecord, journalPath, seedPathOf } from '../store/journal/journal.ts';
import { followMove } from '../store/journal/moves.ts';
import { registerProject } from '../store/journal/projects.ts';
import { scrub } from '../store/journal/scrub.ts';
import { examine, probesFor } from './examine.ts';
import { type Firing, marked, recordsOfFiring } from './firing.ts';
import { Follower } from './follower.ts';
import type { HeldSessions } from './held-sessions.ts';
import { checkpointProbe } from './probes/checkpoints.ts';
import { mapProbe } from './probes/map.ts';
import type { LiveContext } from './probes/probe.ts';
import { Protection } from './protection.ts';
import { withholderIn } from './secrets-on-disk.ts';
import { Unread } from './unread.ts';

const LOCK = { waitMs: 2000, staleMs: 10_000 };

export type LiveOptions = {
  host: Host;
  project: Project;
  /** Where the session began, which it may have left for a worktree. */
  start: Project;
  settings: Settings;
  agentName: string;
  agent: LiveAgent;
  call: HookCall;
  firing: Firing;
  held?: HeldSessions;
};

const isEvent = ({ type }: JournalRecord): boolean => type !== 'journal' && type !== 'cursor';

const isOwnEvent = (record: JournalRecord): record is Event =>
  ['prompt', 'call', 'result', 'turn-end'].includes(record.type);

function adoptSeed(journal: string): void {
  if (!existsSync(journal) && existsSync(seedPathOf(journal))) renameSync(seedPathOf(journal), journal);
}

/** One hook's view of a live session: it gathers the facts, journals the events, and decides on an answer. */
export class LiveSession {
  readonly journal: string;
  readonly follower: Follower;
  /** When the work on this hook began, in this process or in one that died. */
  startedAt = Date.now();
  private readonly options: LiveOptions;
  private readonly unread: Unread;
  private readonly protection: Protection;
  private readonly onFault: (error: unknown) => void;

  constructor(options: LiveOptions) {
    const { host, project, start, settings, agentName, call } = options;
    this.options = options;
    this.onFault = (error) => logFault(host, `${agentName} hook`, error);
    this.journal = journalPath(project, agentName, call.session);
    if (call.events.length || call.complete) this.attempt(() => adoptSeed(this.journal));
    // A subagent's worktree is its own, and the session stays where it is.
    if (!call.opening.lane) this.attempt(() => followMove(host, agentName, call.session, start, project));
    this.protection = new Protection(new Store(host, project), settings.checkpoints, this.journal);
    this.unread = new Unread(this.journal, call.opening.lane);
    this.follower = new Follower(
      this.journal,
      {
        session: call.session,
        settings,
        root: project.root,
        onFault: this.onFault,
      },
      options.held,
    );
  }

  async handle(): Promise<Response | undefined> {
    const { call, settings } = this.options;
    const said = await this.watch();
    const response =
      this.attempt(() => withReceipt(said, this.follower.session.engine, call.opening, settings)) ?? said;
    const { failure } = this.follower;
    if (failure) {
      this.onFault(failure);
      this.protection.noteLostJournal(failure);
    }
    return this.attempt(() => this.protection.withNotice(response, call.opening)) ?? response;
  }

  /** For what must not cost the agent's call its guard. */
  private attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.onFault(error);
      return undefined;
    }
  }

  private async watch(): Promise<Response | undefined> {
    const { call, project, firing } = this.options;
    if (!this.follower.state.header) this.attempt(() => registerProject(project));
    if (call.signal === 'start') this.attempt(() => this.protection.takeFirstCheckpoint());
    if (call.signal === 'start' || (call.signal && !this.follower.state.header)) return undefined;

    const earlier = (firing.isRetry && this.attempt(() => this.doneEarlier())) || [];
    const answered = earlier.find((record) => record.type === 'response');
    if (answered) return answered;
    if (earlier.length) call.events = earlier.filter(isOwnEvent);
    else await this.record();

    // The lock only keeps two hooks from saying the same thing. Without it, the next hook speaks; a hold cannot wait.
    const release = call.opening.can.length ? this.lock() : undefined;
    try {
      this.follower.catchUp();
      const response = release || call.opening.point === 'before-call' ? this.respond() : undefined;
      this.attempt(() => this.follower.save());
      return response;
    } finally {
      release?.();
    }
  }

  /** What an earlier attempt at this firing got done before its process died. */
  private doneEarlier(): JournalRecord[] {
    const { mark } = this.options.firing;
    const { said } = this.unread.load() ?? {};
    const records = [...recordsOfFiring(this.journal, mark), ...(said?.firing === mark ? [said] : [])];
    const times = records.flatMap((record) => ('at' in record && record.at) || []);
    this.startedAt = Math.min(this.startedAt, times.at(-1) ?? this.startedAt);
    return records;
  }

  private async record(): Promise<void> {
    this.attempt(() => this.journalWhatWasRead());
    // A saved state can be damaged in ways that show only in use.
    const records = await this.gather().catch((error) => {
      this.onFault(error);
      this.follower.replay();
      return this.gather();
    });
    this.follower.append(records.map((record) => (isEvent(record) ? marked(record, this.options.firing) : record)));
  }

  private lock(): (() => void) | undefined {
    try {
      return this.follower.failure ? undefined : takeLock(`${this.journal}.lock`, LOCK);
    } catch (error) {
      this.follower.catchUp();
      this.follower.failure = error;
      return undefined;
    }
  }

  private known(): Known {
    const { open, recentIds } = this.follower.session.engine.state;
    return { open: open.map(({ call }) => call), hasCall: (id) => recentIds.includes(id) };
  }

  /** This hook's records, with their facts. */
  private async gather(): Promise<JournalRecord[]> {
    const { call, project } = this.options;
    call.events = call.complete?.(this.known()) ?? call.events;
    const caughtUp = this.readTranscript();
    const events = await this.examineAll([...caughtUp.events, ...this.withUnfinishedCalls(call.events)]);
    const records: JournalRecord[] = [...this.newHeader(), ...events, ...caughtUp.cursor];
    if (call.signal && call.signal !== 'start') {
      records.push({ type: 'idle', at: Date.now(), reason: call.signal });
      this.attempt(() => logActivity(project, { session: call.session }));
    }
    return records;
  }

  /** Before this hook's own events, which are the first that the model could have done differently. */
  private journalWhatWasRead(): void {
    const waiting = this.unread.load();
    if (!waiting || waiting.reply === this.options.call.reply?.(this.known())) return;
    const release = this.lock();
    try {
      // A parallel hook may have been quicker.
      const { reply, said } = this.unread.load() ?? {};
      if (reply !== waiting.reply) return;
      // The user may have allowed it since, or a later call of the batch mended it.
      const isOver = this.follower.session.engine.findings.some(
        ({ id, state }) => id === said?.findings[0]?.id && state !== 'open',
      );
      const isJournalled =
        this.options.firing.isRetry &&
        recordsOfFiring(this.journal, said?.firing ?? '').some(({ type }) => type === 'response');
      this.follower.append(said && !isJournalled ? [isOver ? { ...said, stop: undefined } : said] : []);
      this.unread.clear();
    } finally {
      release?.();
    }
  }

  private opening(): Opening {
    const { call } = this.options;
    Object.assign(call.opening, call.inspect?.());
    // What cannot be remembered would be said at every hook, so without a journal only a waiting call is held.
    if (this.follower.failure)
      return { ...call.opening, can: call.opening.can.filter((action) => action === 'ask' || action === 'deny') };
    if (!this.attempt(() => this.unread.load())) return call.opening;
    // Until the model has read our last words it hears no more, and is not stopped for ignoring them.
    return { ...call.opening, can: call.opening.can.filter((action) => action !== 'nudge' && action !== 'halt') };
  }

  private decide(): Response | undefined {
    const { call, settings, host, agentName, project } = this.options;
    const { cases, steps, mistakes } = this.follower.state.engine;
    // Most hooks have nothing to say, and are spared a closer look at the opening.
    if (!cases.stop && !cases.list.some(({ finding }) => finding.state === 'open' && isAlarm(finding)))
      return undefined;
    return decide({
      session: call.session,
      // Without a journal, no prompt could lift a stop.
      cases: this.follower.failure ? { ...cases, stop: undefined } : cases,
      steps,
      mistakes,
      settings,
      opening: this.opening(),
      waiting: call.events.at(-1),
      spell: call.opening.headless ? undefined : this.options.agent.spelling?.(host),
      hasBlockedTool: () =>
        readManifest(host).installs.some(
          ({ agent, root, mcp }) => mcp && agent === agentName && (!root || root === project.root),
        ),
    });
  }

  private respond(): Response | undefined {
    const { call, project, firing } = this.options;
    let response: Response | undefined;
    try {
      response = this.decide();
    } catch (error) {
      this.onFault(error);
      this.follower.replay();
      response = this.decide();
    }
    if (!response) return undefined;
    const at = Date.now();
    const said = marked(scrub({ type: 'response', at, lane: call.opening.lane, ...response }) as ResponseEvent, firing);
    const reply = response.action === 'nudge' || response.stop === 'report' ? call.reply?.(this.known()) : undefined;
    // A refusal has had its effect already. A nudge counts from when it is read.
    const records: Event[] = reply && response.action === 'nudge' ? [] : [said];
    const unread = reply && { reply, said: records.length ? undefined : said };
    const waiting = call.events.at(-1);
    // Several agents fire no hook for a call that was refused.
    if (waiting?.type === 'call' && (response.action === 'deny' || response.action === 'halt')) {
      records.push({ type: 'result', at, lane: waiting.lane, id: waiting.id, status: 'refused', output: '' });
      if (waiting.checkpoint) this.attempt(() => logActivity(project, { session: call.session, call: waiting.id }));
    }
    this.follower.append(records);
    if (unread) this.attempt(() => this.unread.save(unread));
    this.follower.catchUp();
    return response;
  }

  private newHeader(): Header[] {
    const { agentName: agent, call, project, start } = this.options;
    const { header } = this.follower.state;
    const transcript = (!call.opening.lane && call.transcript) || header?.transcript;
    const pid = call.pid ?? header?.pid;
    if (header && header.transcript === transcript && header.pid === pid) return [];
    const cwd = start.root === project.root ? realPath(call.startDir ?? call.cwd) : project.root;
    const first = { version: JOURNAL_VERSION, agent, session: call.session, root: project.root, startedAt: Date.now() };
    return [{ type: 'journal', ...first, ...(cwd !== project.root && { cwd }), ...header, transcript, pid }];
  }

  private readTranscript(): { events: Event[]; cursor: JournalRecord[] } {
    const { agent, call } = this.options;
    const { header, transcriptOffset, lastWords } = this.follower.state;
    try {
      if (!call.catchUp || call.opening.lane || !call.transcript || !agent.readTranscript)
        return { events: [], cursor: [] };
      const { events, offset } = agent.readTranscript(
        call.transcript,
        // It moves with the session, and keeps its name.
        basename(header?.transcript ?? '') === basename(call.transcript) ? transcriptOffset : 0,
        call.cwd,
      );
      const closingWords = [
        lastWords,
        ...call.events.map((event) => (event.type === 'turn-end' ? event.text.slice(0, 80) : undefined)),
      ];
      const isNew = (event: Event): boolean =>
        // A resumed or forked transcript starts with a past that is not this journal's.
        header !== undefined &&
        (event.at ?? header.startedAt) >= header.startedAt &&
        !(event.type === 'message' && closingWords.includes(event.text.slice(0, 80)));
      return { events: events.filter(isNew), cursor: offset === transcriptOffset ? [] : [{ type: 'cursor', offset }] };
    } catch (error) {
      this.onFault(error);
      return { events: [], cursor: [] };
    }
  }

  /** Results for calls that the agent broke off without a word. A `late` one may include changes that the user made since. */
  private withUnfinishedCalls(events: Event[]): Event[] {
    const { signal, declined, opening } = this.options.call;
    if (signal !== 'interrupt' && signal !== 'end' && opening.point !== 'turn-end') return events;
    const unfinished = this.follower.state.engine.open
      .filter(({ call }) => signal === 'end' || call.lane === opening.lane)
      .filter(({ call }) => !events.some((event) => event.type === 'result' && event.id === call.id))
      .map(
        ({ call: { id, lane }, asked }): Event => ({
          type: 'result',
          id,
          lane,
          status: 'interrupted',
          output: '',
          late: signal !== 'interrupt' || asked || declined,
        }),
      );
    return [...unfinished, ...events];
  }

  private async examineAll(events: Event[]): Promise<Event[]> {
    const { project, settings, call: hook } = this.options;
    const { engine } = this.follower.session;
    const checkpoints = checkpointProbe(project, hook.session, (cause) =>
      this.attempt(() => this.protection.noteMissed(cause)),
    );
    const probes = probesFor(settings, checkpoints, mapProbe);
    const live = this.context();
    const calls = new Map<string, CallEvent>();
    const seen = new Set<string>();
    const examined: Event[] = [];
    const withholder = withholderIn(project.root, hook.cwd);
    for (const given of events) {
      // The hook's own copy of a call has its whole text; the engine's has the facts from before it ran.
      if (given.type === 'call' && engine.isRepeat(given))
        calls.set(given.id, { ...(engine.openCall(given.id)?.call ?? given), tool: given.tool });
      const key = 'id' in given && given.id ? `${given.type} ${given.id}` : undefined;
      if (engine.isRepeat(given) || (key && seen.has(key))) continue;
      if (key) seen.add(key);
      const call = given.type === 'result' ? (calls.get(given.id) ?? engine.callOf(given)) : undefined;
      const context = {
        settings,
        root: project.root,
        call,
        live,
        onFault: this.onFault,
        doubtsAbout: engine.doubtsAbout,
      };
      const event = await examine({ ...given, at: given.at ?? Date.now() }, probes, context);
      if (event.type === 'call') calls.set(event.id, event);
      // The answer needs the facts too, and the words as they were typed.
      hook.events = hook.events.map((own) => (own === given ? event : own));
      examined.push(scrub(event, call, withholder));
    }
    return examined;
  }

  private context(): LiveContext {
    const { host, project, call } = this.options;
    const ownEdits = this.follower.state.ownEdits.map(
      ({ path, versions }) =>
        [path, { base: versions[0] ?? null, current: versions.at(-1) ?? null, versions }] as const,
    );
    return {
      host,
      root: project.root,
      cwd: call.cwd,
      beforeCall: call.opening.point === 'before-call',
      readBlob: (blob) => new Store(host, project).readBlobs([blob]).get(blob),
      ownEdits: new Map(ownEdits),
    };
  }
}
