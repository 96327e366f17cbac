import { createHash } from 'node:crypto';
import { isUniqueId, timeOf } from '../../agents/saved/format.ts';
import { oneLine } from '../../base/text/plain.ts';
import type { Moment, ResultMoment } from '../../engine/detectors/detector.ts';
import type { CallEvent, ResponseEvent, UsageEvent } from '../../events/event.ts';
import type { Finding, Report, Severity } from '../../events/finding.ts';
import type { JournalRecord } from '../../store/journal/journal.ts';
import * as describe from './attributes.ts';

/** `key` is the same whenever the same thing is exported. A span's key is its id. */
type Item = { key: string; traceId: string; name: string; at: number; attributes: describe.Attributes };
export type SpanItem = Item & { parent?: string; end: number };
export type LogItem = Item & { spanId: string; severity: Severity; body: string };
export type Items = { traces: SpanItem[]; logs: LogItem[] };

type Turn = { span: SpanItem; tokens: describe.Tokens };

export type TraceOptions = {
  agent: string;
  session: string;
  /** The file or project, which tells apart sessions whose ids are not unique. */
  origin: string;
  project?: string;
  /** The time for events before the first that has one. */
  startedAt: number;
  /** The first steps of a fork or a rewound session, which are in another trace already. */
  inheritedSteps?: number;
  saved: boolean;
  content: boolean;
};

const MAIN = '';
const hex = (length: number, ...parts: string[]): string =>
  createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, length);
const noTokens = (): describe.Tokens => ({ input: 0, output: 0, cached: 0 });

function addTokens(total: describe.Tokens, more: describe.Tokens): void {
  for (const kind of ['input', 'output', 'cached'] as const) total[kind] += more[kind];
}

/** One session as a trace: a root span, a span for each turn, and under it one for each call and subagent. */
export class SessionTrace {
  private readonly options: TraceOptions;
  private readonly traceId: string;
  private readonly common: describe.Attributes;
  private readonly root: SpanItem;
  private readonly spans: SpanItem[] = [];
  private readonly responses: LogItem[] = [];
  private readonly openTurns = new Map<string, Turn>();
  private readonly openCalls = new Set<SpanItem>();
  private readonly byStep = new Map<number, SpanItem>();
  private readonly counted = new Set<string>();
  private lastTurn?: Turn;
  /** Tokens reported between turns. The last turn may have been sent, so the next one takes them, or the root. */
  private lateTokens = noTokens();
  private readonly rootTokens = noTokens();
  private step = 0;
  private now: number;

  constructor(options: TraceOptions) {
    const { agent, session, origin, project, startedAt } = options;
    this.options = options;
    this.now = startedAt;
    this.traceId = hex(32, agent, session, isUniqueId(session) ? '' : origin);
    this.common = {
      'gen_ai.agent.name': agent,
      'gen_ai.conversation.id': describe.identifier(session) ?? this.traceId,
      'stopdigging.project': project && oneLine(project.split(/[\\/]/).findLast(Boolean) ?? ''),
      'stopdigging.source': options.saved ? 'scan' : 'live',
    };
    this.root = this.spanOf('session', `session ${agent}`, undefined, {});
  }

  /** The engine's `onMoment`. */
  readonly addMoment = (moment: Moment): void => {
    this.step = Math.max(this.step, moment.step);
    if (this.isInherited(moment.step)) return;
    this.now = timeOf(moment.event.at) ?? this.now;
    const { content } = this.options;
    const lane = moment.event.lane ?? MAIN;
    if (moment.type === 'call') this.addCall(moment.event, moment.step);
    else if (moment.type === 'result') this.addResult(moment);
    else if (moment.type === 'prompt') {
      this.openTurns.delete(lane);
      const { span } = this.turnOf(lane, moment.event.id, moment.step);
      if (content) Object.assign(span.attributes, describe.promptContent(moment.event.text));
      this.byStep.set(moment.step, span);
    }
    this.extend(lane);
    if (moment.type !== 'turn-end') return;
    const turn = this.openTurns.get(lane);
    if (turn && content) Object.assign(turn.span.attributes, describe.replyContent(moment.event.text));
    this.openTurns.delete(lane);
  };

  /** Takes what the engine makes no moment of. Call it once the engine has had the record. */
  addRecord(record: JournalRecord): void {
    if (this.isInherited(this.step)) return;
    if (record.type === 'usage') this.addUsage(record);
    else if (record.type === 'response') this.addResponse(record);
    else if (record.type === 'idle') {
      this.openTurns.delete(MAIN);
      if (record.reason !== 'end') return;
      this.root.end = Math.max(this.root.end, timeOf(record.at) ?? 0);
      // The root is sent now, so a turn after a resume must not take these tokens again.
      this.giveLateTokensToRoot();
    }
  }

  /** A span can be sent only once, so the open ones and the root wait until the session is `over`. */
  items(report: Report, over: boolean): Items {
    const open = new Set([...this.openCalls, ...[...this.openTurns.values()].map(({ span }) => span)]);
    const findings = report.findings.filter(({ step = 1, lastStep = step }) => !this.isInherited(lastStep));
    const logs = [...findings.map((finding) => this.logOf(finding)), ...this.responses];
    if (!over) return { traces: this.spans.filter((span) => !open.has(span)), logs };
    this.root.at = this.spans.reduce((first, { at }) => Math.min(first, at), this.root.end);
    this.giveLateTokensToRoot();
    Object.assign(this.root.attributes, describe.usageAttributes(this.rootTokens), {
      'stopdigging.session.steps': report.steps,
      'stopdigging.session.tool_calls': report.toolCalls,
    });
    return { traces: [...this.spans, this.root], logs };
  }

  private giveLateTokensToRoot(): void {
    addTokens(this.rootTokens, this.lateTokens);
    this.lateTokens = noTokens();
  }

  private isInherited(step: number): boolean {
    const { inheritedSteps = 0 } = this.options;
    return inheritedSteps > 0 && step <= inheritedSteps;
  }

  private spanOf(identity: string, name: string, parent: string | undefined, own: describe.Attributes): SpanItem {
    const { traceId, now, common } = this;
    const attributes = { ...common, ...own };
    return { key: hex(16, traceId, identity), traceId, parent, name, at: now, end: now, attributes };
  }

  private extend(lane: string): void {
    for (const span of [this.root, this.openTurns.get(MAIN)?.span, this.openTurns.get(lane)?.span]) {
      if (span) span.end = Math.max(span.end, this.now);
    }
  }

  /** The lane's open turn. Without a prompt, as in a subagent or after a stop, its first call opens one. */
  private turnOf(lane: string, id: string, step: number): Turn {
    const open = this.openTurns.get(lane);
    if (open) return open;
    const { agent } = this.options;
    const parent = this.openTurns.get(MAIN)?.span ?? this.root;
    const span = this.spanOf(`turn ${isUniqueId(id) ? id : step}`, `invoke_agent ${agent}`, parent.key, {
      ...describe.agentAttributes(agent, lane),
      ...describe.usageAttributes(this.lateTokens),
      'stopdigging.step': step,
    });
    this.lastTurn = { span, tokens: this.lateTokens };
    this.lateTokens = noTokens();
    this.spans.push(span);
    this.openTurns.set(lane, this.lastTurn);
    return this.lastTurn;
  }

  private addCall(call: CallEvent, step: number): void {
    const parent = this.turnOf(call.lane ?? MAIN, call.id, step).span.key;
    const identity = `call ${isUniqueId(call.id) ? call.id : step}`;
    const span = this.spanOf(identity, `execute_tool ${describe.toolName(call)}`, parent, {
      ...describe.callAttributes(call),
      ...(this.options.content && describe.callContent(call)),
      'stopdigging.step': step,
    });
    this.spans.push(span);
    this.openCalls.add(span);
    this.byStep.set(step, span);
  }

  private addResult({ step, event, call, changed }: ResultMoment): void {
    const span = this.byStep.get(step);
    if (!span) return;
    span.end = Math.max(span.at, this.now);
    Object.assign(span.attributes, describe.resultAttributes(event, changed));
    if (this.options.content) Object.assign(span.attributes, describe.resultContent(event, call));
    this.openCalls.delete(span);
  }

  private addUsage(usage: UsageEvent): void {
    if (usage.id && this.counted.has(usage.id)) return;
    if (usage.id) this.counted.add(usage.id);
    const open = this.openTurns.get(usage.lane ?? MAIN) ?? this.openTurns.get(MAIN);
    const turn = open ?? (this.options.saved ? this.lastTurn : undefined);
    const tokens = turn?.tokens ?? this.lateTokens;
    addTokens(tokens, usage);
    if (turn) Object.assign(turn.span.attributes, describe.usageAttributes(tokens));
  }

  private addResponse({ action, stop, findings, at, lane = MAIN }: ResponseEvent): void {
    this.now = timeOf(at) ?? this.now;
    this.responses.push({
      key: hex(16, 'response', String(this.now), String(this.step), action),
      traceId: this.traceId,
      spanId: (this.byStep.get(this.step) ?? this.root).key,
      name: 'stopdigging.response',
      at: this.now,
      severity: 'note',
      body: `${action} at step ${this.step}`,
      attributes: {
        ...this.common,
        'stopdigging.response.action': action,
        'stopdigging.response.stop': stop,
        'stopdigging.response.findings': findings.map(({ id }) => id),
        'stopdigging.step': this.step,
      },
    });
    this.extend(lane);
    // No end of turn is reported after these.
    if (action === 'halt' || action === 'hold-prompt') this.openTurns.delete(lane);
  }

  private logOf(finding: Finding): LogItem {
    const { id, detector, severity, state, step = 0, message } = finding;
    const { content } = this.options;
    const span = this.byStep.get(step) ?? this.root;
    return {
      // A finding is news again when it becomes graver, and when the user says that it is intended.
      key: `${id} ${state === 'allowed' ? state : severity}`,
      traceId: this.traceId,
      spanId: span.key,
      name: 'stopdigging.finding',
      at: span.name.startsWith('execute_tool') ? span.end : span.at,
      severity,
      // The message quotes commands, tests and code.
      body: content ? describe.textContent(message) : `${detector} at step ${step}`,
      attributes: {
        ...this.common,
        ...describe.findingAttributes(finding),
        ...(content && describe.findingContent(finding)),
      },
    };
  }
}
