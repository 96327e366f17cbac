import { LIMITS } from '../budget.ts';
import { type Command, literal, type Redirect, type Word } from '../command.ts';
import type { Frame, Runner } from '../frame.ts';
import { latestOf } from '../state.ts';
import { ALL_LEVELS, listing, named } from '../windows/listing.ts';
import { readSwitches, windowsSteps } from '../windows/programs.ts';
import { redirect, runSteps, type Step, step } from '../windows/steps.ts';
import { asArgument, asPath, asProgram, environmentValue, outputOf, unknown } from '../windows/values.ts';
import { concatenate } from '../words.ts';
import { type Node, parseCmd } from './parse.ts';

type Of<Type> = Extract<Node, { type: Type }>;

const VARIABLE = /(%[A-Za-z_]\w+(?::[^%]{0,40})?%|![A-Za-z_]\w*!|%%?(?:~[a-z]{0,6})?\w)/;

/** Reads cmd's text into the same commands that bash text gives. */
export const walkCmd = (text: string, frame: Frame, runner: Runner): void =>
  new CmdWalker(runner).node(parseCmd(text), frame);

class CmdWalker {
  private readonly runner: Runner;
  /** What each loop's variable stands for in this round. */
  private readonly items = new Map<string, Word>();

  constructor(runner: Runner) {
    this.runner = runner;
  }

  node(node: Node, outer: Frame): void {
    const { budget } = this.runner;
    budget.spent.nodes++;
    if (budget.cutIf(outer.depth > LIMITS.depth) || !budget.spend()) return;
    const frame = { ...outer, depth: outer.depth + 1 };
    if (node.type === 'command') this.command(node, frame);
    else if (node.type === 'sequence') this.sequence(node, frame);
    else if (node.type === 'if') this.condition(node, frame);
    else this.loop(node, frame);
  }

  private sequence({ parts }: Of<'sequence'>, frame: Frame): void {
    let succeeded: Command[] = [];
    for (const { after, node } of parts) {
      if (!this.runner.budget.spend()) return;
      const last = this.runner.commands.at(-1);
      succeeded = after === '&&' && last ? latestOf(succeeded, [last]) : [];
      if (after === '&&') frame.shell.cwdIfCdFails = undefined;
      this.node(node, {
        ...frame,
        requires: latestOf(frame.requires, succeeded),
        ...(after === '||' && { fallback: true }),
        ...(after === '|' && { pipedFrom: last }),
      });
    }
  }

  private condition({ test: [kind = '', path = ''], negated, body, otherwise }: Of<'if'>, outer: Frame): void {
    const frame = { ...outer, conditional: true };
    const asksIfThere = kind.toLowerCase() === 'exist';
    if (asksIfThere)
      runSteps([step('test -e', asPath(this.expand(path, frame)))], ['if', kind, path], frame, this.runner);
    // Any other test may pick among a loop's items.
    else for (const name of this.items.keys()) this.items.set(name, unknown(name));
    const tested = asksIfThere && !negated ? this.runner.commands.slice(-1) : [];
    this.node(body, { ...frame, requires: latestOf(frame.requires, tested) });
    if (otherwise) this.node(otherwise, frame);
  }

  private loop(node: Of<'for'>, frame: Frame): void {
    const items = this.itemsOf(node, frame);
    for (const item of [...items.slice(0, LIMITS.rounds), ...(items.length > LIMITS.rounds ? [unknown('for')] : [])]) {
      this.items.set(node.variable, item);
      this.node(node.body, frame);
    }
    this.items.delete(node.variable);
  }

  private itemsOf({ options, items }: Of<'for'>, frame: Frame): Word[] {
    const { cwd } = frame.shell;
    const { paths, has } = readSwitches(options.map((option) => this.expand(option, frame)));
    if (has('l')) return [unknown(items)];
    if (has('f')) return [this.linesOf(items.trim(), options.join(' '), frame)];
    const kind = ['-type', has('d') ? 'd' : 'f'];
    return (items.match(/(?:"[^"]*"|[^\s",;])+/g) ?? []).slice(0, LIMITS.rounds + 1).map((item) => {
      const path = asPath(this.expand(item, frame));
      if (!has('r')) return path.glob ? listing(path, { depth: 1, tests: kind }, cwd) : path;
      const tests = [...named([path.text]), ...(path.glob ? kind : [])];
      return listing(paths[0] ?? literal('.'), { depth: ALL_LEVELS, tests }, cwd);
    });
  }

  /** `for /f` goes through what a command prints. */
  private linesOf(items: string, options: string, frame: Frame): Word {
    const { commands } = this.runner;
    const start = commands.length;
    if (/^(?:'.*'|`.*`)$/s.test(items))
      this.runner.text(items.slice(1, -1).replace(/\^(.)/g, '$1'), { ...frame, captured: true }, 'cmd');
    const source = commands.length === start + 1 && !/tokens=\d/i.test(options) ? commands[start] : undefined;
    if (source?.written?.[0]?.toLowerCase() !== 'dir') return source ? outputOf(source) : unknown(items);
    const { paths, has } = readSwitches(source.written.slice(1).map(literal));
    const tests = has('a:?d') ? ['-type', 'd'] : has('a:?-d') ? ['-type', 'f'] : [];
    // Without `/s` it prints bare names, which mean something only in the folder listed.
    if (paths.length > 1 || (!has('s') && paths[0] && !/^[^/]*\*[^/]*$/.test(paths[0].text))) return unknown(items);
    return listing(paths[0] ?? literal('.'), { depth: has('s') ? ALL_LEVELS : 1, tests }, source.cwd);
  }

  private expand(written: string, { shell }: Frame): Word {
    if (!this.runner.budget.spend(1, written.length)) return unknown('');
    const pieces = written.replace(/"([^"]*)"?|\^([\s\S])/g, '$1$2').split(VARIABLE, LIMITS.words);
    return pieces
      .map((piece, at): Word => {
        // What another shell could not fill in stays unknown.
        if (at % 2 === 0) return { text: piece, unknown: /\$[\w({]/.test(piece) || undefined };
        if (/^%cd%$/i.test(piece)) return shell.cwd;
        if (/^(?:%\w+%|!\w+!)$/.test(piece)) return environmentValue(piece.slice(1, -1), shell);
        return (/^%%?(?:~f?)?\w$/.test(piece) && this.items.get(piece.slice(-1))) || { text: piece, unknown: true };
      })
      .reduce(concatenate);
  }

  private command({ words: given, redirects }: Of<'command'>, outer: Frame): void {
    const [first = '', ...rest] = /^call$/i.test(given[0] ?? '') ? given.slice(1) : given;
    if (!first && redirects.length === 0) return;
    this.runner.budget.cutIf(rest.length > LIMITS.words || redirects.length > LIMITS.rounds);
    const own = redirects.slice(0, LIMITS.rounds).map(({ operator, target }): Redirect => {
      const mode = operator === '<' ? 'read' : operator.endsWith('>>') ? 'append' : 'overwrite';
      const path = asPath(this.expand(target, outer), false);
      return redirect(mode, path, outer.shell.cwd, Number.parseInt(operator, 10) || undefined);
    });
    const frame = { ...outer, redirects: [...outer.redirects, ...own] };
    // A built-in command needs no space after it: `rd/s/q`, `cd..`, `echo.`.
    const [, head = first, joined] = /^(rd|rmdir|del|dir|cd|echo)((?:\/|\\|\.).*)$/i.exec(first) ?? [];
    const program = asProgram(this.expand(head, outer));
    const isList = /^(?:del|erase|rd|rmdir)$/.test(program.text);
    const words = [...(joined && program.text !== 'echo' ? [joined] : []), ...rest.slice(0, LIMITS.words)]
      .flatMap((word) => (isList ? (word.match(/(?:"[^"]*"?|[^",;])+/g) ?? []).slice(0, LIMITS.words) : word))
      .map((word) => this.expand(word, outer));
    const steps = ownSteps(program.text, words, frame) ?? windowsSteps(program.text, words, frame.shell.cwd);
    const written = [head, ...words.map(({ text, source }, at) => (source ? (rest[at] ?? text) : text))];
    if (steps) runSteps(steps, written, frame, this.runner);
    else this.runner.run([program, ...words.map(asArgument)], frame);
  }
}

/** The built-in commands that mean something else in PowerShell. */
function ownSteps(name: string, words: Word[], { shell }: Frame): Step[] | undefined {
  if (/^(?:break|cls|setlocal|endlocal|title|chcp|ver|pause)$/.test(name)) return [step('true')];
  if (name === 'timeout') return [step('sleep')];
  if (name === 'find') return [step('grep', ...words)];
  if (name !== 'set') return undefined;
  const [, computed, key, text = ''] = /^(\/[ap] )?(\w+)=(.*)/is.exec(words.map((word) => word.text).join(' ')) ?? [];
  if (!key) return [step('printenv')];
  const value = computed || words.some((word) => word.unknown) ? unknown(text) : literal(text);
  shell.values.set(key.toUpperCase(), [value]);
  return [step('export', literal(`${key.toUpperCase()}=${value.text}`))];
}
