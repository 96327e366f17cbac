import type * as Bash from 'unbash';
import { forEachChild, parse } from 'unbash';
import { slashed } from '../../text/paths.ts';
import { type Command, literal, pathFrom, type Script, type Word } from './command.ts';
import { captureWithin, type Expander, expandParts, expandWord } from './words.ts';
import { findActions, type Inner, unwrap } from './wrappers.ts';

const LIMITS = {
  length: 4_000_000,
  expanded: 100_000,
  commands: 1000,
  nodes: 20_000,
  depth: 60,
  rounds: 24,
  words: 2000,
};
const DECLARATIONS = ['export', 'declare', 'local', 'readonly', 'typeset'];
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** What a shell remembers from one command to the next. A subshell gets a copy. */
type Shell = Pick<Command, 'cwd' | 'cwdIfCdFails'> & {
  previous: Word[];
  values: Map<string, Word[]>;
  exported: Record<string, string>;
};

/** What a command takes over from the constructs around it. */
type Frame = Omit<Command, 'name' | 'program' | 'args' | 'words' | 'cwd'> & { shell: Shell; depth: number };

const copyOf = (shell: Shell): Shell => ({ ...shell, values: new Map(shell.values), exported: { ...shell.exported } });

function freshShell(cwd: Word): Shell {
  const values = new Map([
    ['HOME', [literal('~')]],
    ['TMPDIR', [literal('/tmp')]],
  ]);
  return { cwd, previous: [], values, exported: {} };
}

/** Several probes read the same command, one after another. */
let latest: { text: string; cwd: string; script: Script } | undefined;

/** Flattens shell text into its simple commands, which callers must not change. It runs nothing and never throws. */
export function walkShell(text: string, cwd = '.'): Script {
  if (latest?.text !== text || latest.cwd !== cwd) latest = { text, cwd, script: walk(text, cwd) };
  return latest.script;
}

function walk(text: string, cwd: string): Script {
  const walker = new Walker();
  try {
    const shell = freshShell(literal(slashed(cwd || '.')));
    walker.text(text, { shell, depth: 0, variables: {}, redirects: [], wrappers: [] });
  } catch {
    // The stack can run out inside the parser, on nesting that no real command has.
    walker.complete = false;
  }
  return { commands: walker.commands, complete: walker.complete };
}

class Walker {
  readonly commands: Command[] = [];
  complete = true;
  private readonly functions = new Map<string, Bash.SyntaxNode>();
  private nodes = 0;
  private parsed = 0;

  text(text: string, frame: Frame): void {
    this.parsed += text.length;
    const script = this.parsed > LIMITS.length ? undefined : parse(text);
    const [error] = script?.errors ?? [];
    if (!script || error) this.complete = false;
    // Like the shell, it stops at the line with a syntax error: what the parser recovers there would never run.
    const stop = error ? text.lastIndexOf('\n', error.pos - 1) : text.length;
    for (const statement of script?.commands ?? []) {
      if (error && (statement.end > stop || statement.end <= statement.pos)) break;
      this.node(statement, frame);
    }
  }

  private node(node: Bash.SyntaxNode, outer: Frame): void {
    if (outer.depth > LIMITS.depth || ++this.nodes > LIMITS.nodes || this.commands.length >= LIMITS.commands) {
      this.complete = false;
      return;
    }
    const frame = { ...outer, depth: outer.depth + 1 };
    switch (node.type) {
      case 'Command':
        this.simple(node, frame);
        break;
      case 'Statement':
        this.statement(node, frame);
        break;
      case 'If':
      case 'Case':
        forEachChild(node, (child) => this.node(child, { ...frame, conditional: true }));
        break;
      case 'TestUnary':
        this.run([literal('test'), literal(node.operator), ...expandWord(node.operand, this.expander(frame))], frame);
        break;
      case 'AndOr':
        node.commands.forEach((part, index) => {
          this.node(part, node.operators[index - 1] === '||' ? { ...frame, fallback: true } : frame);
        });
        break;
      case 'Pipeline':
        node.commands.forEach((part, index) => {
          const shell = node.commands.length > 1 ? copyOf(frame.shell) : frame.shell;
          this.node(
            part,
            index ? { ...frame, shell, input: undefined, pipedFrom: this.commands.at(-1) } : { ...frame, shell },
          );
        });
        break;
      case 'Subshell':
        this.node(node.body, { ...frame, shell: copyOf(frame.shell) });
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
      case 'Word':
        captureWithin(node, this.expander(frame));
        break;
      default:
        forEachChild(node, (child) => this.node(child, frame));
    }
  }

  private statement({ command, background }: Bash.Statement, frame: Frame): void {
    const { shell } = frame;
    const before = shell.cwd;
    this.node(command, background ? { ...frame, background, shell: copyOf(shell) } : frame);
    if (shell.cwd !== before) shell.cwdIfCdFails = command.type === 'Command' ? before : undefined;
  }

  private loop({ name, wordlist, body }: Bash.For, frame: Frame): void {
    const items = (wordlist ?? []).flatMap((word) => expandWord(word, this.expander(frame)));
    const unknown: Word = { text: `$${name.value}`, unknown: true };
    const rounds = items.length && items.length <= LIMITS.rounds ? items : [...items.slice(0, LIMITS.rounds), unknown];
    for (const item of rounds) {
      frame.shell.values.set(name.value, [item]);
      this.node(body, frame);
    }
  }

  private expander(frame: Frame): Expander {
    const { shell, depth, place, variables, wrappers } = frame;
    return {
      lookUp: (name) => (name === 'PWD' ? [shell.cwd] : shell.values.get(name)),
      capture: (script) => {
        const before = this.commands.length;
        if (!script || script.errors?.length) this.complete = false;
        else
          this.node(script, { shell: copyOf(shell), depth, place, variables, wrappers, redirects: [], captured: true });
        return this.commands.length > before ? this.commands.at(-1) : undefined;
      },
    };
  }

  private redirected(redirections: readonly Bash.Redirection[], outer: Frame): Frame {
    if (redirections.length === 0) return outer;
    const frame = { ...outer, redirects: [...outer.redirects] };
    const expander = this.expander(outer);
    for (const redirection of redirections) {
      if (redirection.type === 'HereDoc') {
        const { text } = redirection.body;
        const long = text.length > LIMITS.expanded;
        if (long && !redirection.delimiter?.quoted && /\$\(|`/.test(text)) this.complete = false;
        const parts = long ? undefined : redirection.body.parts;
        const [expanded] = parts ? expandParts(parts, expander, true) : [];
        frame.input = expanded?.text ?? text;
        continue;
      }
      const { operator, descriptor, target } = redirection;
      const before = this.commands.length;
      const [path] = target ? expandWord(target, expander, true) : [];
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
    const expander = this.expander(outer);
    const { shell } = outer;
    const variables = { ...outer.variables };
    const assign = ({ name, value }: Bash.Assignment, lasting: boolean): string => {
      const values =
        value.type === 'Word'
          ? expandWord(value, expander, true)
          : value.elements.flatMap((element) => expandWord(element, expander));
      if (lasting) shell.values.set(name, values);
      return values.map(({ text }) => text).join(' ');
    };
    for (const part of node.prefix) if (part.type === 'Assignment') variables[part.name] = assign(part, !node.name);
    if (node.args.length > LIMITS.words) this.complete = false;
    const words = [...(node.name ? [node.name] : []), ...node.args.slice(0, LIMITS.words)].flatMap((arg) =>
      arg.type === 'Word' ? expandWord(arg, expander) : literal(`${arg.name}=${assign(arg, true)}`),
    );
    this.run(words, { ...this.redirected(node.redirects, outer), variables });
  }

  private run([program = literal(''), ...words]: Word[], frame: Frame): void {
    const { shell, depth, ...around } = frame;
    if (depth > LIMITS.depth) {
      this.complete = false;
      return;
    }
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
      variables: { ...shell.exported, ...frame.variables },
    };
    const body = this.functions.get(program.text);
    const inner = body ? undefined : unwrap(command);
    if (body) this.node(body, { ...frame, shell: withParameters(shell, [program, ...words]) });
    else if (inner) this.enter(command, inner, frame);
    else {
      this.commands.push(command);
      remember(command, shell);
      if (command.name === 'find') this.runActions(command, frame);
    }
  }

  private runActions(find: Command, frame: Frame): void {
    for (const words of findActions(find)) this.enter(find, { words }, frame);
  }

  private enter({ name, args }: Command, { words, script, parameters, place, folder }: Inner, outer: Frame): void {
    const sameShell = name === 'eval' || name === 'command' || name === 'builtin';
    let shell = place ? freshShell(literal('.')) : sameShell ? outer.shell : copyOf(outer.shell);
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
      this.text(script, frame);
      if (this.commands.length === before) this.run([], frame);
    }
  }
}

function withParameters(outer: Shell, parameters: Word[]): Shell {
  const shell = copyOf(outer);
  for (const [index, word] of parameters.slice(0, 10).entries()) shell.values.set(String(index), [word]);
  shell.values.set('@', parameters.length > 1 ? parameters.slice(1) : [literal('')]);
  return shell;
}

/** What a built-in command changes for those after it. */
function remember({ name, args, words, pipedFrom, fallback }: Command, shell: Shell): void {
  if ((name === 'cd' || name === 'pushd' || name === 'popd') && !fallback) {
    const target = words.find(({ text }) => !/^-[-LP]$/.test(text)) ?? literal('~');
    const back = name === 'popd' || target.text === '-';
    const next = back ? (shell.previous.at(-1) ?? { text: '$OLDPWD', unknown: true }) : pathFrom(shell.cwd, target);
    shell.previous = back ? shell.previous.slice(0, -1) : [...shell.previous.slice(-20), shell.cwd];
    shell.cwd = { text: next.text.replace(/(?<=.)\/$/, ''), unknown: next.unknown, glob: next.glob };
  } else if (name === 'read') {
    const variable = args.at(-1) ?? 'REPLY';
    shell.values.set(variable, [{ text: `$${variable}`, unknown: true, source: pipedFrom }]);
  } else if (name === 'unset') for (const variable of args) shell.values.set(variable, [literal('')]);
  else if (DECLARATIONS.includes(name) && (name === 'export' || args.includes('-x'))) {
    for (const arg of args.filter((text) => !text.startsWith('-'))) {
      const [variable = '', ...value] = arg.split('=');
      shell.exported[variable] = value.length ? value.join('=') : (shell.values.get(variable)?.[0]?.text ?? '');
    }
  }
}
