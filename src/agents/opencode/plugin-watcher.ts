import { asObject, asString, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import { type Answer, type Hook, WRITING_TOOLS } from '../in-process/hook.ts';
import type { AwaitVerdict } from '../in-process/verdict.ts';
import {
  type BusEvent,
  type Client,
  type Info,
  type Message,
  messageAfter,
  type Part,
  type PluginInput,
  type ToolCall,
} from './plugin-api.ts';
import { toTool } from './tools.ts';

const TOAST_MS = 15_000;
/** OpenCode meets a refused prompt with a toast of its own, which replaces any other. The second try is for a busy machine. */
const AFTER_ITS_TOAST_MS = [500, 3000];
/** How long a call to OpenCode may keep a refusal waiting. */
const CLIENT_WAIT_MS = 3000;

/** The reasons for a reply's end after which OpenCode asks the model again. */
const GOES_ON: unknown[] = ['tool-calls', 'unknown'];

/** The one error that a handler lets OpenCode see. */
export class Refusal extends Error {}

/** The reply that is being written, with its texts and calls by part. */
type Reply = {
  id: string;
  isSummary: boolean;
  /** A command that the user runs with `!` is stored as a reply too. */
  isFromModel?: boolean;
  texts: Map<unknown, string>;
  calls: Map<unknown, Part>;
};

/** One of OpenCode's sessions. A subagent has its own, and is a lane of the topmost. */
type Session = {
  id: string;
  root: string;
  /** The latest prompt, whose agent and model a prompt of ours must keep. */
  prompt?: Info;
  reply?: Reply;
  /** Replies with calls that the hook has not had yet. */
  unreported: Set<string>;
  /** Nudges by the message that they follow. OpenCode stores no change to a request, so each request gets them all. */
  nudges: Map<string, string>;
  atWork?: boolean;
  compacting?: boolean;
  halted?: boolean;
};

const isTyped = ({ type, synthetic, ignored }: Part): boolean => type === 'text' && !synthetic && !ignored;

const briefly = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work.catch(() => {}), new Promise((late) => setTimeout(late, CLIENT_WAIT_MS).unref())]);

/** Turns OpenCode's callbacks into the hook's payloads, and the hook's answers into calls to OpenCode. */
export class Watcher {
  private readonly client: Client;
  private readonly hook: Hook;
  /** Set by whoever can start the command line. */
  awaitVerdict?: AwaitVerdict;
  private readonly common: { cwd: string; pid: number; headless: boolean };
  private readonly sessions = new Map<string, Session>();
  private readonly unwatched = new Set<string>();

  constructor({ client, directory }: PluginInput, hook: Hook) {
    this.client = client;
    this.hook = hook;
    const headless = process.argv.slice(2).some((arg) => arg === 'run' || arg === 'github');
    this.common = { cwd: directory, pid: process.pid, headless };
  }

  private async sessionOf(id: string): Promise<Session> {
    const known = this.sessions.get(id);
    if (known) return known;
    const parent = asString(asObject((await this.client.session.get({ path: { id } })).data).parentID);
    const root = parent ? (await this.sessionOf(parent)).root : id;
    const session = this.sessions.get(id) ?? { id, root, unreported: new Set(), nudges: new Map() };
    this.sessions.set(id, session);
    return session;
  }

  private payload({ id, root }: Session, event: string, fields: JsonObject = {}): JsonObject {
    return { event, session: root, lane: id === root ? undefined : id, ...this.common, ...fields };
  }

  private async ask(session: Session, event: string, fields?: JsonObject): Promise<Answer> {
    const answer = await this.hook.ask(this.payload(session, event, fields));
    this.tellUser(answer.toUser);
    return answer;
  }

  private tellUser(message: string | undefined): void {
    if (!message) return;
    if (this.common.headless) process.stderr.write(`${message}\n`);
    else void briefly(this.client.tui.showToast({ body: { message, variant: 'warning', duration: TOAST_MS } }));
  }

  async prompt({ info, parts }: Message): Promise<void> {
    const session = await this.sessionOf(info.sessionID);
    // Our own messages have nothing typed in them.
    const typed = parts.filter(isTyped);
    if (typed.length === 0) return;
    const isFirst = !session.prompt;
    Object.assign(session, { prompt: info, halted: false });
    if (session.id !== session.root) return;
    if (isFirst) await this.ask(session, 'start');
    const text = textOfBlocks(typed);
    const { action, toAgent = '', toUser } = await this.ask(session, 'prompt', { message: info.id, text });
    if (action === 'nudge') session.nudges.set(info.id, toAgent);
    else if (action === 'rewrite-prompt')
      for (const [index, part] of typed.entries()) Object.assign(part, index ? { ignored: true } : { text: toAgent });
    else if (action === 'hold-prompt') {
      // OpenCode has cleared the input by now, and would lose the prompt.
      await briefly(this.client.tui.appendPrompt({ body: { text } }));
      for (const wait of AFTER_ITS_TOAST_MS) setTimeout(() => this.tellUser(toUser), wait).unref();
      throw new Refusal(toUser);
    }
  }

  private partOf(session: Session, { tool, callID, args }: ToolCall, state: JsonObject): JsonObject {
    return { messageID: session.reply?.id, callID, tool, state: { input: args, ...state } };
  }

  async beforeCall(call: ToolCall): Promise<void> {
    // A subagent's call must get its step before the subagent's own calls get theirs.
    if (![...WRITING_TOOLS, 'delegate'].includes(toTool(call.tool, {}).kind)) return;
    const session = await this.sessionOf(call.sessionID);
    if (session.reply) session.unreported.add(session.reply.id);
    const answer = await this.ask(session, 'before-call', { part: this.partOf(session, call, { status: 'running' }) });
    if (answer.action === 'halt') await this.halt(session, answer);
    // Even in a session that was aborted, the call runs unless this throws.
    if (answer.action === 'halt' || answer.action === 'deny') throw new Refusal(answer.toAgent);
  }

  async afterCall(call: ToolCall, { output, content, metadata }: JsonObject = {}): Promise<void> {
    if (!WRITING_TOOLS.includes(toTool(call.tool, {}).kind)) return;
    const session = await this.sessionOf(call.sessionID);
    const state = { status: 'completed', output: textOfBlocks(output ?? content), metadata };
    await this.ask(session, 'after-call', { part: this.partOf(session, call, state) });
  }

  async compacting(id: string): Promise<void> {
    (await this.sessionOf(id)).compacting = true;
  }

  /** The whole batch is over, failed calls included, and the model reads what is added here before its next call. */
  async beforeRequest(messages: Message[]): Promise<void> {
    const last = messages.at(-1);
    if (!last) return;
    const session = await this.sessionOf(last.info.sessionID);
    const replies = messages.filter(({ info }) => session.unreported.delete(info.id));
    if (session.compacting) {
      session.compacting = false;
      await this.ask(session, 'compaction', { messages: replies });
    } else if (replies.length) {
      const answer = await this.ask(session, 'replies', { messages: replies });
      if (answer.action === 'halt') return this.halt(session, answer);
      if (answer.action === 'nudge' && answer.toAgent)
        session.nudges.set(
          last.info.id,
          [session.nudges.get(last.info.id), answer.toAgent].filter(Boolean).join('\n\n'),
        );
    }
    for (const message of messages) addNudge(message, session.nudges.get(message.info.id));
  }

  private async halt(session: Session, { toUser }: Answer): Promise<void> {
    if (session.halted) return;
    session.halted = true;
    await briefly(this.client.session.abort({ path: { id: session.id } }));
    // A toast fades. This stays in the conversation, for the user alone.
    if (!this.common.headless)
      await briefly(
        this.client.session.prompt(messageAfter(session.prompt, session.id, { text: toUser, ignored: true }, true)),
      );
  }

  async event({ type, properties: { sessionID, info, part } }: BusEvent): Promise<void> {
    const session = this.sessions.get(sessionID ?? part?.sessionID ?? info?.sessionID ?? '');
    if (type === 'session.next.step.started' && sessionID && !session?.prompt) return this.warnUnwatched(sessionID);
    if (!session) return;
    if (type === 'message.part.updated' && part) await this.partUpdated(session, part);
    else if (type === 'session.deleted') this.sessions.delete(session.id);
    else if (type === 'message.updated' && info?.role === 'assistant' && !info.time?.completed) {
      if (session.reply?.id === info.id) return;
      session.reply = { id: info.id, isSummary: info.summary === true, texts: new Map(), calls: new Map() };
      session.atWork = true;
    } else if (type === 'session.idle' && session.atWork) {
      // The turn was broken off: by the user, by an error, or by a permission that was refused.
      session.atWork = false;
      const calls = session.unreported.size ? [...(session.reply?.calls.values() ?? [])] : [];
      session.unreported.clear();
      const parts = calls.filter(({ state }) => state?.status === 'completed' || state?.status === 'error');
      await this.ask(session, 'idle', { parts });
    }
  }

  private async partUpdated(session: Session, part: Part): Promise<void> {
    const { reply } = session;
    if (reply?.id !== part.messageID || reply.isSummary) return;
    if (part.type === 'step-start') reply.isFromModel = true;
    else if (part.type === 'text') reply.texts.set(part.id, part.text ?? '');
    else if (part.type === 'tool') {
      if (reply.calls.size === 0 && reply.isFromModel) session.unreported.add(reply.id);
      reply.calls.set(part.id, part);
    } else if (part.type === 'step-finish' && reply.calls.size === 0 && !GOES_ON.includes(part.reason))
      await this.endTurn(session, reply, part.tokens);
  }

  /** Nobody waits for an event's handler, and by `session.idle` a headless run or a subagent is over. */
  private async endTurn(session: Session, { id, texts }: Reply, tokens: unknown): Promise<void> {
    session.atWork = false;
    const fields = { info: { id, tokens }, text: [...texts.values()].join('\n') };
    const { action, toAgent, toUser } = this.hook.askNow(this.payload(session, 'turn-end', fields));
    this.tellUser(toUser);
    if (action !== 'send-back') return void this.showVerdict(session).catch(() => {});
    await this.client.session.promptAsync(messageAfter(session.prompt, session.id, { text: toAgent, synthetic: true }));
  }

  private async showVerdict(session: Session): Promise<void> {
    if (this.common.headless || session.id !== session.root) return;
    const { prompt } = session;
    const toUser = await this.awaitVerdict?.(session.id);
    if (session.prompt === prompt) this.tellUser(toUser);
  }

  private async warnUnwatched(id: string): Promise<void> {
    if (this.unwatched.has(id)) return;
    this.unwatched.add(id);
    this.tellUser("stopdigging cannot watch this session: it runs on OpenCode's second engine, which calls no plugin.");
    await this.hook.ask({ event: 'second-engine', session: id, ...this.common });
  }
}

function addNudge({ info, parts }: Message, text: string | undefined): void {
  if (!text) return;
  const state = parts.findLast(({ type }) => type === 'tool')?.state;
  if (state?.status === 'completed') state.output = `${state.output}\n\n${text}`;
  else if (state?.status === 'error') state.error = `${state.error}\n\n${text}`;
  else
    parts.push({
      type: 'text',
      id: `${info.id}-nudge`,
      sessionID: info.sessionID,
      messageID: info.id,
      text,
      synthetic: true,
    });
}
