import { asArray, asObject, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import { oneLine } from '../../base/text/plain.ts';
import { editedPaths, type Tool } from '../../events/tool.ts';
import { type Answer, type Hook, WRITING_TOOLS } from '../in-process/hook.ts';
import type { AwaitVerdict } from '../in-process/verdict.ts';
import type {
  Block,
  Context,
  Input,
  InputAnswer,
  ReplyEnd,
  ReplyEndAnswer,
  ToolCall,
  ToolEnd,
  ToolStart,
} from './extension-api.ts';
import { Questions, tellUser } from './extension-user.ts';
import { callId, callsIn, endsTurn, typedIn } from './messages.ts';
import { DECLINED, toTool } from './tools.ts';

const SHOWN_CALL_CHARS = 300;

/** A message that the model gets and the conversation on screen leaves out. It is saved with the session. */
const forModel = (content: string): JsonObject => ({ customType: 'stopdigging', content, display: false });

const shownAs = (name: string, tool: Tool): string =>
  oneLine(tool.kind === 'shell' ? tool.command : [name, ...editedPaths(tool)].join(' '), SHOWN_CALL_CHARS);

/** Turns the events of one of pi's sessions into the hook's payloads, and the hook's answers into pi's. */
export class Watcher {
  private readonly hook: Hook;
  private readonly awaitVerdict: AwaitVerdict;
  private readonly questions = new Questions();
  private starting?: Promise<unknown>;
  /** What the hook has not had yet, in order: tokens, the model's words, calls and results. */
  private news: JsonObject[] = [];
  private reply: JsonObject = {};
  /** The arguments of the calls that are open. */
  private readonly inputs = new Map<string, unknown>();
  /** Whether the user's next message was dealt with when it was typed. */
  private isAnnounced = false;
  /** Queued messages that another extension wrote. */
  private readonly machineMade = new Set<string>();
  private prompts = 0;
  private promptNudge?: string;
  private atWork = false;
  private halted = false;

  constructor(hook: Hook, awaitVerdict: AwaitVerdict) {
    this.hook = hook;
    this.awaitVerdict = awaitVerdict;
  }

  private async ask(context: Context, event: string, fields: JsonObject = {}): Promise<Answer> {
    const { sessionManager, cwd, mode } = context;
    const payload = {
      event,
      session: sessionManager.getSessionId(),
      transcript: sessionManager.getSessionFile(),
      cwd,
      pid: process.pid,
      // A program that drives pi over RPC may never answer a question.
      headless: mode !== 'tui',
      ...fields,
      news: this.news.splice(0),
    };
    await this.starting;
    const answer = await this.hook.ask(payload);
    const isRepeat = answer.action === 'halt' && this.halted;
    if (answer.action === 'halt') this.halted = true;
    if (answer.action !== 'ask' && !isRepeat) tellUser(context, answer.toUser);
    return answer;
  }

  /** The first checkpoint is taken while the user types. */
  start(context: Context): void {
    this.starting = this.ask(context, 'start').catch(() => {});
  }

  private askAboutPrompt(context: Context, event: string, text: string): Promise<Answer> {
    return this.ask(context, event, { id: `${Date.now()}-${++this.prompts}`, text });
  }

  async input(
    { text, images = [], source, streamingBehavior }: Input,
    context: Context,
  ): Promise<InputAnswer | undefined> {
    // What is typed while pi works waits in a queue, and can be taken back. It counts when it is delivered.
    if (streamingBehavior) {
      if (source === 'extension') this.machineMade.add(text);
      return undefined;
    }
    this.isAnnounced = true;
    if (source === 'extension') return undefined;
    const typed = typedIn({ content: [text, ...images] });
    const { action, toAgent } = await this.askAboutPrompt(context, 'prompt', typed);
    if (action === 'nudge') this.promptNudge = toAgent;
    if (action === 'rewrite-prompt' && toAgent) return { action: 'transform', text: toAgent };
    if (action !== 'hold-prompt') return undefined;
    this.isAnnounced = false;
    context.ui.setEditorText(text);
    return { action: 'handled' };
  }

  beforeRun(): { message: JsonObject } | undefined {
    const nudge = this.promptNudge;
    this.promptNudge = undefined;
    return nudge ? { message: forModel(nudge) } : undefined;
  }

  async message(message: JsonObject, context: Context): Promise<{ message: JsonObject } | undefined> {
    if (message.role === 'user') return this.delivered(message, context);
    if (message.role !== 'assistant') return undefined;
    Object.assign(this, { reply: message, atWork: true });
    this.news.push({ id: callId(message, ''), usage: message.usage });
    if (!endsTurn(message)) this.news.push({ said: textOfBlocks(message.content) });
    return undefined;
  }

  private async delivered(message: JsonObject, context: Context): Promise<{ message: JsonObject } | undefined> {
    const isKnown = this.isAnnounced || this.machineMade.delete(textOfBlocks(message.content));
    this.isAnnounced = false;
    if (isKnown) return undefined;
    const { action, toAgent } = await this.askAboutPrompt(context, 'queued-prompt', typedIn(message));
    if (action !== 'rewrite-prompt' || !toAgent) return undefined;
    const pictures = asArray(message.content).filter((block) => asObject(block).type !== 'text');
    return { message: { ...message, content: [{ type: 'text', text: toAgent }, ...pictures] } };
  }

  /** The only sight of a call whose arguments pi will not take. */
  callStarted({ toolCallId, args }: ToolStart): void {
    this.inputs.set(toolCallId, args);
  }

  async beforeCall({ toolCallId, toolName: name, input }: ToolCall, context: Context): Promise<Block | undefined> {
    this.inputs.set(toolCallId, input);
    this.news.push({ id: callId(this.reply, toolCallId), name, input });
    const tool = toTool(name, asObject(input));
    if (!WRITING_TOOLS.includes(tool.kind)) return undefined;
    const { action, toAgent, toUser } = await this.ask(context, 'before-call', { canAsk: context.hasUI });
    if (action === 'deny' || action === 'halt') return { block: true, reason: toAgent };
    if (action !== 'ask' || (await this.questions.mayRun(context, `${toUser}\n\n${shownAs(name, tool)}`)))
      return undefined;
    return { block: true, reason: `${DECLINED} ${toAgent}` };
  }

  async afterCall(ended: ToolEnd, context: Context): Promise<void> {
    const { toolCallId, toolName: name, isError, durationMs } = ended;
    const result = { content: textOfBlocks(ended.result?.content), isError, durationMs };
    this.news.push({ id: callId(this.reply, toolCallId), name, input: this.inputs.get(toolCallId), result });
    this.inputs.delete(toolCallId);
    if (WRITING_TOOLS.includes(toTool(name, {}).kind)) await this.ask(context, 'after-call');
  }

  /** The reply's calls are over, and the model reads what is added here before it makes another. */
  async afterReply({ message, entries = [] }: ReplyEnd, context: Context): Promise<ReplyEndAnswer | undefined> {
    if (context.signal?.aborted) return undefined;
    let answer: Answer = {};
    if (endsTurn(message)) answer = await this.endTurn(message, context);
    else if (callsIn(message).length > 0 && !this.halted) answer = await this.ask(context, 'after-batch');
    // No sooner, or pi would put its own words in place of our reason for refusing a call.
    if (this.halted) context.abort();
    const { action, toAgent } = answer;
    if (!toAgent || (action !== 'nudge' && action !== 'send-back')) return undefined;
    return { entries: [...entries, { type: 'custom_message', ...forModel(toAgent) }], continue: true };
  }

  private async endTurn(reply: JsonObject, context: Context): Promise<Answer> {
    this.atWork = false;
    const answer = await this.ask(context, 'turn-end', { text: textOfBlocks(reply.content) });
    // The context throws once its session has been closed, when there is nobody left to tell.
    if (answer.action !== 'send-back' && context.mode === 'tui') this.showVerdict(context).catch(() => {});
    return answer;
  }

  private async showVerdict(context: Context): Promise<void> {
    const { prompts } = this;
    const toUser = await this.awaitVerdict(context.sessionManager.getSessionId());
    if (prompts === this.prompts) tellUser(context, toUser);
  }

  async compacted({ id, usage }: JsonObject, context: Context): Promise<void> {
    this.news.push({ id, usage });
    await this.ask(context, 'compaction');
  }

  /** pi will do no more by itself. Without closing words, it was broken off: by the user, by an error or by us. */
  async settled(context: Context): Promise<void> {
    const wasAtWork = this.atWork;
    Object.assign(this, { atWork: false, halted: false });
    if (wasAtWork) await this.ask(context, 'broken-off');
  }

  async end(context: Context): Promise<void> {
    await this.ask(context, 'end');
  }
}
