import { parseJson } from '../../base/text/json.ts';
import { stripEscapes } from '../../base/text/plain.ts';
import {
  cutOut,
  excerptsIn,
  exposureOf,
  isKeyText,
  isSecretFile,
  KnownSecrets,
  looksSecret,
  MARK,
  namesSecretFile,
  type Span,
  secretsIn,
  stamped,
} from '../../base/text/secrets.ts';
import type { CallEvent, Event, ResultEvent } from '../../events/event.ts';
import type { FileEdit, Tool } from '../../events/tool.ts';
import type { Weakening } from '../../events/weakening.ts';
import { mapTexts } from './texts.ts';

const MAX_SEARCHED_CHARACTERS = 40_000;

const isWithheld = (text: string): boolean => text === '' || (text.startsWith(MARK) && text.length < 30);
const whole = (text: string): string => (isWithheld(text) ? text : stamped(MARK, text));

/** A sentence or a command may end in a file's name too. */
const isSecretPath = (text: string): boolean => !/\s(?!.*\/)/.test(text.slice(0, 400)) && namesSecretFile(text);

/** A tool's input, which is JSON for most agents. */
function inputOf(tool: Tool): string | undefined {
  if (tool.kind === 'search') return tool.query;
  return tool.kind === 'mcp' || tool.kind === 'other' ? tool.input : undefined;
}

/**
 * Takes out of a session's events what comes from, or goes to, a secret file, whatever it looks like. It remembers
 * the values, and takes them out of later events too. Events are never changed in place.
 */
export class Withholder {
  readonly known = new KnownSecrets();
  private readonly holdsKey: (path: string) => boolean;

  /** `holdsKey` knows key files by their content, where the files are at hand. */
  constructor(holdsKey: (path: string) => boolean = () => false) {
    this.holdsKey = holdsKey;
  }

  /** `call` is a result's call. */
  withhold<Kind extends Event>(event: Kind, call?: CallEvent): Kind {
    let kept: Event = event;
    if (event.type === 'call') kept = this.withholdCall(event);
    else if (event.type === 'result') kept = this.withholdResult(event, call);
    else if (event.type === 'prompt' || event.type === 'message' || event.type === 'turn-end')
      kept = { ...without(event, event.text, []), text: event.text };
    if (this.known.isEmpty) return kept as Kind;
    const hide = (text: string): string => cutOut(text, this.known.spansIn(text));
    if (kept.type !== 'call') return mapTexts(kept, hide) as Kind;
    const { tool, shell, ...rest } = kept;
    return { ...mapTexts(rest, hide), ...mapTexts({ tool, shell }, (text) => stamped(hide(text), text)) } as Kind;
  }

  private isSecret(path: string): boolean {
    return isSecretFile(path) || this.holdsKey(path);
  }

  private withholdCall(event: CallEvent): CallEvent {
    const { tool } = event;
    const call = event.weakenings ? { ...event, weakenings: this.withholdWeakenings(event.weakenings) } : event;
    if (tool.kind === 'edit')
      return { ...call, tool: { ...tool, edits: tool.edits.map((edit) => this.withholdEdit(edit)) } };
    if (tool.kind === 'shell') return this.withholdCommand(call, tool);
    const input = inputOf(tool);
    if (input === undefined || !this.exposes(call)) return call;
    const hide = (text: string): string => {
      if ((isSecretPath(text) && !/[=>]/.test(text)) || (tool.kind === 'search' && !looksSecret(text))) return text;
      this.known.learn(text);
      return isWithheld(text) ? text : MARK;
    };
    const parsed = parseJson(input);
    const kept =
      parsed === undefined
        ? input.replace(/[^\s"']+/g, hide)
        : JSON.stringify(parsed, (_, value) => (typeof value === 'string' ? hide(value) : value));
    const text = kept.includes(MARK) ? stamped(kept, input) : input;
    return { ...call, tool: tool.kind === 'search' ? { ...tool, query: text } : { ...tool, input: text } } as CallEvent;
  }

  private withholdCommand(call: CallEvent, tool: Tool & { kind: 'shell' }): CallEvent {
    const { spans } = exposureOf(tool.command);
    const command = stamped(cutOut(tool.command, spans), tool.command);
    for (const [start, end] of spans) {
      this.known.learn(tool.command.slice(start, end));
      this.known.learn(tool.command.slice(Math.max(0, start - 80), end).replace(/^.*\s(?=\S*$)/s, ''));
    }
    const { shell, claims, losses, weakenings, silencings } = call;
    const facts = without({ shell, claims, losses, weakenings, silencings }, tool.command, spans);
    // The core has the same words in other quotes. Where it is a test run, they are none of these.
    if (spans.length && facts.shell && !facts.shell.runsTests)
      facts.shell = { ...facts.shell, core: command.slice(-600) };
    else if (facts.shell && shell)
      facts.shell = {
        ...facts.shell,
        core: stamped(facts.shell.core, shell.core),
        environment: stamped(facts.shell.environment, shell.environment),
      };
    return { ...call, ...facts, tool: { ...tool, command } };
  }

  private withholdEdit(edit: FileEdit): FileEdit {
    const isKey = edit.op === 'write' && isKeyText(edit.content);
    if (!isKey && !this.isSecret(edit.path)) return edit;
    const hide = (text: string): string => {
      this.known.learn(text);
      return whole(text);
    };
    if (edit.op === 'replace') return { ...edit, old: hide(edit.old), new: hide(edit.new) };
    if (edit.op === 'write') return { ...edit, content: hide(edit.content) };
    return edit.op === 'insert' ? { ...edit, text: hide(edit.text) } : edit;
  }

  private withholdWeakenings(weakenings: Weakening[]): Weakening[] {
    return weakenings.map((one) => (isSecretFile(one.path) ? { ...one, was: MARK, became: MARK } : one));
  }

  /** Whether the call's output may quote a secret file. */
  private exposes({ tool, shell }: CallEvent): boolean {
    if (tool.kind === 'read') return this.isSecret(tool.path);
    if (tool.kind === 'edit') return tool.edits.some(({ path }) => this.isSecret(path));
    if (tool.kind === 'shell') return exposureOf(tool.command).shows || Boolean(shell?.reads?.some(this.holdsKey));
    const input = inputOf(tool) ?? '';
    const parsed = parseJson(input);
    if (parsed === undefined) return input.split(/[\s"'`]+/, 200).some(namesSecretFile);
    let found = false;
    JSON.stringify(parsed, (key, value) => {
      if (typeof value !== 'string' || (tool.kind === 'search' && /^(?:pattern|query|regex)$/.test(key))) return value;
      found ||= /^(?:command|cmd|script|code)$/.test(key)
        ? exposureOf(value).shows || exposureOf(value).spans.length > 0
        : isSecretPath(value);
      return value;
    });
    return found;
  }

  private withholdResult(event: ResultEvent, call?: CallEvent): ResultEvent {
    const { output, outcome, weakenings } = event;
    const contents = event.contents?.filter(
      ({ path, before, after }) => !this.isSecret(path) && !isKeyText(before ?? after ?? ''),
    );
    const silencings = event.silencings?.filter(({ path = '' }) => !isSecretFile(path));
    const result = { ...event, contents, silencings, weakenings: weakenings && this.withholdWeakenings(weakenings) };
    const unnumbered = output.slice(0, MAX_SEARCHED_CHARACTERS).replace(/^ {0,8}\d{1,6}[\t→]/gm, '');
    if (!(call && this.exposes(call)) && !isKeyText(unnumbered)) {
      const bare = stripEscapes(output);
      const excerpts = excerptsIn(bare);
      for (const span of excerpts) this.known.learn(bare.slice(...span));
      // A reason is cut short and joined to other lines, after which it has no shape to be known by.
      const kept = outcome?.failures.length
        ? { ...outcome, failures: without(outcome.failures, bare, excerpts) }
        : outcome;
      return { ...result, output: excerpts.length ? cutOut(bare, excerpts) : output, outcome: kept };
    }
    this.known.learn(stripEscapes(unnumbered));
    // A test runner's failures are its own words, and detectors need them.
    const failures = outcome?.runner
      ? outcome.failures
      : outcome?.failures.map(({ reason }) => ({ reason: whole(reason) }));
    return { ...result, output: output && MARK, outcome: outcome && { ...outcome, failures: failures ?? [] } };
  }
}

/** Facts without the secrets of the text that they were read from, and without the words of `hidden`. */
function without<Facts>(facts: Facts, text: string, hidden: Span[]): Facts {
  const spans = [...hidden, ...secretsIn(text.slice(0, MAX_SEARCHED_CHARACTERS))];
  if (spans.length === 0) return facts;
  const rest = cutOut(text, spans);
  const secrets = new KnownSecrets(4);
  for (const span of spans)
    for (const word of [text.slice(...span), ...text.slice(...span).split(/[\s"'=/|\\]+/, 200)])
      if (!rest.includes(word)) secrets.add(word);
  return mapTexts(facts, (fact) => cutOut(fact, secrets.spansIn(fact)));
}
