import type * as Bash from 'unbash';
import { forEachChild, parse } from 'unbash';
import { slashed } from '../../base/text/paths.ts';
import { Budget, isTooDense, LIMITS } from './budget.ts';
import { walkCmd } from './cmd/walk.ts';
import { type Command, literal, pathFrom, type Script, type Word } from './command.ts';
import { type Dialect, dialectOf } from './dialect.ts';
import type { Frame, Runner } from './frame.ts';
import { type Lister, rematch, roundsOf } from './loops.ts';
import { walkPowerShell } from './powershell/walk.ts';
import { calculate, forget, freshShell, latestOf, remember, type Shell, subshellOf, withParameters } from './state.ts';
import { captureWithin, type Expander, expandParts, expandWord, isPlain } from './words.ts';
import { findActions, type Inner, unwrap } from './wrappers.ts';

const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** Several probes read the same command, one after another. */
let latest: { text: string; cwd: string; script: Script } | undefined;

/**
 * Flattens bash, PowerShell or cmd text into its simple commands, which callers must not change. It runs nothing and
 * never throws.
 */
export function walkShell(text: string, cwd = '.', list?: Lister): Script {
  if (list && /\bmv\b/.test(text)) return walk(text, cwd, list);
  if (latest?.text !== text || latest.cwd !== cwd) latest = { text, cwd, script: walk(text, cwd) };
  return latest.script;
}

function walk(text: string, cwd: string, list?: Lister): Script {
  const dialect = dialectOf(text, cwd);
  const script = walkAs(dialect, text, cwd, list);
  // The guess may be wrong, and bash's reading still finds the programs that all shells have.
  const isUnparsed = dialect !== 'bash' && !script.complete && script.commands.length + script.unread.length === 0;
  return isUnparsed ? { ...walkAs('bash', text, cwd, list), complete: false } : script;
}

function walkAs(dialect: Dialect, text: string, cwd: string, list?: Lister): Script {
  const walker = new Walker(list);
  try {
    const shell = freshShell(literal(slashed(cwd || '.')));
    walker.text(text, { shell, depth: 0, variables: {}, redirects: [], wrappers: [] }, dialect);
  } catch {
    // The stack can run out inside the parser, on nesting that no real command has.
    walker.unread.push(text);
  }
  const { commands, complete, unread } = walker;
  return { commands, complete: complete && unread.length === 0, unread };
}

class Walker implements Runner {
  readonly commands: Command[] = [];
  readonly unread: string[] = [];
  complete = true;
  private readonly functions = new Map<string, Bash.SyntaxNode>();
  private readonly list?: Lister;
  readonly budget = new Budget();

  constructor(list?: Lister) {
    this.list = list;
  }

  text(text: string, frame: Frame, dialect: Dialect = 'bash'): void {
    this.budget.spent.parsed += text.length;
    if (this.budget.spent.parsed > LIMITS.length || isTooDense(text)) this.unread.push(text);
    else if (dialect === 'bash') this.bash(text, frame);
    else {
      const wasCut = this.budget.cut;
      this.budget.cut = false;
      if (dialect === 'cmd') walkCmd(text, frame, this);
      else if (!walkPowerShell(text, frame, this)) this.complete = false;
      if (this.budget.cut) this.unread.push(text);
      this.budget.cut = wasCut;
    }
  }

  private bash(text: string, frame: Frame): void {
    const script = parse(text);
    const [error] = script.errors ?? [];
    if (error) this.complete = false;
    // The shell can nest more deeply than the parser.
    if (error && /nesting|depth/i.test(error.message)) this.unread.push(text);
    // Like the shell, it stops at the line with a syntax error: what the parser recovers there would never run.
    const stop = error ? text.lastIndexOf('\n', error.pos - 1) : text.length;
    const wasCut = this.budget.cut;
    for (const statement of script.commands) {
      if (error && (statement.end > stop || statement.end <= statement.pos)) break;
      this.budget.cut = false;
      this.node(statement, frame);
      if (this.budget.cut)
        this.unread.push(text.slice(statement.pos, this.budget.exhausted ? undefined : statement.end));
      if (this.budget.cut && this.budget.exhausted) break;
    }
    this.budget.cut = wasCut;
  }

  private expand(word: Bash.Word, frame: Frame, whole = false): Word[] {
    return this.budget.spend(1, word.end - word.pos) ? expandWord(word, this.expander(frame), whole) : [];
  }

  private node(node: Bash.SyntaxNode, outer: Frame): void {
    this.budget.spent.nodes++;
    if (this.budget.cutIf(outer.depth > LIMITS.depth) || !this.budget.spend()) return;
    const frame = { ...outer, depth: outer.depth + 1 };
    switch (node.type) {
      case 'Command':
        this.simple(node, frame);
        break;
      case 'Statement':
        this.statement(node, frame);
        break;
      case 'If':
        this.branches(node, { ...frame, conditional: true });
        break;
      case 'Case':
        forEachChild(node, (child) => this.node(child, { ...frame, conditional: true }));
        break;
      case 'TestUnary':
        this.run([literal('test'), literal(node.operator), ...this.expand(node.operand, frame)], frame);
        break;
      case 'TestBinary':
        this.compare(node, frame);
        break;
      case 'ArithmeticCommand':
        calculate(node.body, frame.shell);
        forEachChild(node, (child) => this.node(child, frame));
        break;
      case 'AndOr':
        this.chain(node, frame);
        break;
      case 'Pipeline':
        node.commands.forEach((part, index) => {
          if (!this.budget.spend()) return;
          const shell = node.commands.length > 1 ? subshellOf(frame.shell) : frame.shell;
          this.node(
            part,
            index ? { ...frame, shell, input: undefined, pipedFrom: this.commands.at(-1) } : { ...frame, shell },
          );
        });
        break;
      case 'Subshell':
        this.node(node.body, { ...frame, shell: subshellOf(frame.shell) });
        break;
      case 'Redirected':
        this.node(node.command, this.redirected(node.redirects, frame));
        break;
      case 'Function':
        this.functions.set(node.name.value, node.body);
        break;
      case 'For':
        this.loop(node, frame);
        break;
      case 'While':
        this.readLoop(node, frame);
        break;
      case 'Word':
        captureWithin(node, this.expander(frame));
        break;
      default:
        forEachChild(node, (child) => this.node(child, frame));
    }
  }

  private statement({ command, background }: Bash.Statement, frame: Frame): void {
    const { shell } = frame;
    const [before, start] = [shell.cwd, this.commands.length];
    this.node(command, background ? { ...frame, background, shell: subshellOf(shell) } : frame);
    if (shell.cwd !== before) shell.cwdIfCdFails = command.type === 'Command' ? before : undefined;
    if (shell.exitsOnError && !background && command.type !== 'AndOr')
      shell.survived = latestOf(shell.survived, this.deciding(command, start, shell));
  }

  /** Of the commands since `start`, those that have succeeded if this node has. */
  private deciding(node: Bash.SyntaxNode, start: number, { pipefail }: Shell): Command[] {
    const last = this.commands.length > start ? this.commands.at(-1) : undefined;
    if (!last || last.fallback || /^(?:For|While|If|Case)$/.test(node.type)) return [];
    return latestOf(last.requires, pipefail && last.pipedFrom ? [last.pipedFrom] : [], [last]);
  }

  private chain({ commands, operators }: Bash.AndOr, frame: Frame): void {
    const { shell } = frame;
    let succeeded: Command[] = [];
    for (const [index, part] of commands.entries()) {
      if (!this.budget.spend()) return;
      const start = this.commands.length;
      if (operators[index - 1] === '||') {
        this.node(part, { ...frame, fallback: true });
        if (this.leavesSince(start)) shell.survived = latestOf(shell.survived, succeeded);
        else succeeded = [];
      } else {
        this.node(part, { ...frame, requires: latestOf(frame.requires, succeeded) });
        succeeded = latestOf([...new Set([...succeeded, ...this.deciding(part, start, shell)])]);
      }
    }
  }

  private leavesSince(start: number): boolean {
    return (
      this.commands.length > start && /^(?:exit|return|continue|break|die)$/.test(this.commands.at(-1)?.name ?? '')
    );
  }

  private branches(node: Bash.If, frame: Frame): void {
    const start = this.commands.length;
    this.node(node.clause, frame);
    const tested = this.deciding(node.clause, start, frame.shell);
    const first = node.clause.commands[0]?.command;
    const negated = first?.type === 'Pipeline' && first.prefixes.some(({ type }) => type === 'Negation');
    // `if [ $? -eq 0 ]` asks after the command before it.
    const asked = tested.some(({ args }) => args.includes('$?')) ? this.commands.slice(start - 1, start) : [];
    this.node(node.then, negated ? frame : { ...frame, requires: latestOf(frame.requires, tested, asked) });
    if (this.leavesSince(start)) frame.shell.survived = latestOf(frame.shell.survived, negated ? tested : asked);
    for (const rest of [...node.elif, ...(node.else ? [node.else] : [])]) this.node(rest, frame);
  }

  private compare({ left, operator, right }: Bash.TestBinaryExpression, frame: Frame): void {
    const [[subject = literal('')], [pattern]] = [this.expand(left, frame, true), this.expand(right, frame, true)];
    if (operator !== '=~') return;
    const groups = rematch(subject, pattern, right.text);
    // Where the result is tested, what follows a miss does not run.
    const isTested = frame.conditional || frame.requires !== undefined;
    if (groups && (groups.length || !isTested)) frame.shell.values.set('BASH_REMATCH', groups);
    else frame.shell.values.delete('BASH_REMATCH');
  }

  private loop({ name, wordlist, body }: Bash.For, frame: Frame): void {
    if (wordlist && wordlist.length > LIMITS.words) this.budget.cut = true;
    const written = (wordlist ?? []).slice(0, LIMITS.words).flatMap((word) => this.expand(word, frame));
    const unknown: Word = { text: `$${name.value}`, unknown: true };
    const items =
      written.length && written.length <= LIMITS.rounds ? written : [...written.slice(0, LIMITS.rounds), unknown];
    this.rounds(name.value, items, body, frame);
  }

  private readLoop({ clause, body }: Bash.While, frame: Frame): void {
    this.node(clause, frame);
    const read = this.commands.at(-1);
    const name = read?.name === 'read' ? (read.args.at(-1) ?? 'REPLY') : '';
    this.rounds(name, frame.shell.values.get(name) ?? [literal('')], body, frame);
  }

  private rounds(name: string, items: Word[], body: Bash.CompoundList, frame: Frame): void {
    const { shell } = frame;
    const start = this.commands.length;
    for (const item of roundsOf(items, body, shell.cwd, this.list)) {
      if (this.commands.length - start > LIMITS.unrolled && isPlain(item)) this.complete = false;
      else {
        if (name) shell.values.set(name, [item]);
        this.node(body, frame);
      }
    }
  }

  private expander(frame: Frame): Expander {
    const { shell, depth, place, variables, wrappers } = frame;
    return {
      lookUp: (name) => (name === 'PWD' ? [shell.cwd] : shell.values.get(name)),
      capture: (script) => {
        const before = this.commands.length;
        if (!script) this.budget.cut = true;
        else if (script.errors?.length) this.complete = false;
        else
          this.node(script, {
            shell: subshellOf(shell),
            depth,
            place,
            variables,
            wrappers,
            redirects: [],
            captured: true,
          });
        return this.commands.length > before ? this.commands.at(-1) : undefined;
      },
      calculate: (expression) => calculate(expression, shell),
      spend: (pieces) => this.budget.spend(pieces),
      cutShort: () => this.budget.cutIf(true),
    };
  }

  private redirected(redirections: readonly Bash.Redirection[], outer: Frame): Frame {
    if (redirections.length === 0) return outer;
    const frame = { ...outer, redirects: [...outer.redirects] };
    const expander = this.expander(outer);
    if (redirections.length > LIMITS.rounds) this.budget.cut = true;
    for (const redirection of redirections.slice(0, LIMITS.rounds)) {
      if (redirection.type === 'HereDoc') {
        const { text } = redirection.body;
        const long = text.length > LIMITS.expanded;
        if (long && !redirection.delimiter?.quoted && /\$\(|`/.test(text))
          this.unread.push(text.match(/(?:\$\(|`).*/g)?.join('\n') ?? '');
        const parts = long ? undefined : redirection.body.parts;
        const [expanded] = parts ? expandParts(parts, expander, true) : [];
        frame.input = expanded?.text ?? text;
        continue;
      }
      const { operator, descriptor, target } = redirection;
      const before = this.commands.length;
      const [path] = target ? this.expand(target, outer, true) : [];
      if (!path || (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(path.text))) continue;
      if (operator === '<<<') frame.input = path.text;
      else if (/^[<>]\(/.test(path.text) && this.commands.length > before) {
        if (operator === '<') frame.pipedFrom = this.commands.at(-1);
      } else
        frame.redirects.push({
          mode: operator === '<' ? 'read' : operator === '<>' || operator.endsWith('>>') ? 'append' : 'overwrite',
          path: pathFrom(outer.shell.cwd, path),
          descriptor: descriptor?.type === 'FileDescriptor' ? descriptor.value : undefined,
        });
    }
    return frame;
  }

  private simple(node: Bash.Command, outer: Frame): void {
    const { shell } = outer;
    const variables = { ...outer.variables };
    const assign = ({ name, value, append }: Bash.Assignment, lasting: boolean): string => {
      const values =
        value.type === 'Word'
          ? this.expand(value, outer, true)
          : value.elements.flatMap((element) => this.expand(element, outer));
      if (lasting) shell.values.set(name, values);
      if (append && value.type === 'Word') forget([name], shell);
      return values.map(({ text }) => text).join(' ');
    };
    for (const part of node.prefix)
      if (part.type === 'Assignment' && this.budget.spend(1)) variables[part.name] = assign(part, !node.name);
    if (node.args.length > LIMITS.words) this.budget.cut = true;
    const words = [...(node.name ? [node.name] : []), ...node.args.slice(0, LIMITS.words)].flatMap((arg) =>
      arg.type === 'Word' ? this.expand(arg, outer) : literal(`${arg.name}=${assign(arg, true)}`),
    );
    this.run(words, { ...this.redirected(node.redirects, outer), variables });
  }

  run([program = literal(''), ...words]: Word[], frame: Frame): void {
    const { shell, depth, ...around } = frame;
    const size = words.reduce((sum, { text }) => sum + text.length, program.text.length + (frame.input?.length ?? 0));
    // Each command gets a copy of the variables, and so does each subshell.
    const copied = Math.floor(shell.values.size / 4);
    if (this.budget.cutIf(depth > LIMITS.depth) || !this.budget.spend(copied + Math.floor(words.length / 2), size))
      return;
    if (frame.wrappers.length && ASSIGNMENT.test(program.text)) {
      const [name = '', ...value] = program.text.split('=');
      this.run(words, { ...frame, depth: depth + 1, variables: { ...frame.variables, [name]: value.join('=') } });
      return;
    }
    const command: Command = {
      ...around,
      name: program.text.slice(program.text.lastIndexOf('/') + 1).replace(/\.(?:exe|cmd)$/, ''),
      program,
      args: words.map(({ text }) => text),
      words,
      cwd: shell.cwd,
      cwdIfCdFails: shell.cwdIfCdFails,
      requires: latestOf(shell.survived, frame.requires),
      variables: { ...shell.exported, ...frame.variables },
    };
    const body = this.functions.get(program.text);
    const inner = body ? undefined : unwrap(command);
    if (body) this.node(body, { ...frame, shell: withParameters(shell, [program, ...words]) });
    else if (inner) this.enter(command, inner, frame);
    else {
      this.budget.spent.commands = this.commands.push(command);
      remember(command, shell);
      if (command.name === 'find') this.runActions(command, frame);
    }
  }

  private runActions(find: Command, frame: Frame): void {
    for (const words of findActions(find)) this.enter(find, { words }, frame);
  }

  private enter({ name, args }: Command, inner: Inner, outer: Frame): void {
    const { words, script, dialect, parameters, place, folder } = inner;
    const sameShell = name === 'eval' || name === 'command' || name === 'builtin';
    let shell = place ? freshShell(literal('.')) : sameShell ? outer.shell : subshellOf(outer.shell);
    if (folder) shell.cwd = pathFrom(shell.cwd, literal(folder));
    if (parameters) shell = withParameters(shell, parameters);
    const wrappers = [...outer.wrappers, name];
    const own = words && name !== 'find' ? args.slice(0, Math.max(0, args.length - words.length)) : [];
    const wrapperArgs = [...(outer.wrapperArgs ?? []), ...own];
    const frame = { ...outer, shell, wrappers, wrapperArgs, depth: outer.depth + 1, place: place ?? outer.place };
    // A redirection around a remote command is the local shell's.
    if (place && outer.redirects.some(({ mode }) => mode !== 'read')) {
      this.run([], outer);
      frame.redirects = outer.redirects.filter(({ mode }) => mode === 'read');
    }
    if (script === undefined) this.run(words ?? [], frame);
    else {
      for (const [key, text] of Object.entries(outer.variables)) shell.values.set(key, [literal(text)]);
      const before = this.commands.length;
      this.text(script, frame, dialect);
      if (this.commands.length === before) this.run([], frame);
    }
  }
}
