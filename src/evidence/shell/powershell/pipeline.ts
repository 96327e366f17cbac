import { LIMITS } from '../budget.ts';
import { type Command, literal, pathFrom, type Redirect, type Word } from '../command.ts';
import type { Frame } from '../frame.ts';
import { onlyReads } from '../read-only.ts';
import { latestOf } from '../state.ts';
import { windowsSteps } from '../windows/programs.ts';
import { redirect, runSteps, type Step, step } from '../windows/steps.ts';
import { asArgument, asPath, asProgram, hasWildcard, outputOf, unknown } from '../windows/values.ts';
import { cmdletOf } from './aliases.ts';
import { CMDLETS, contentOf, readerLike } from './cmdlets.ts';
import { evaluate, keyOf, lookUp, type Walk } from './evaluate.ts';
import { passing } from './filters.ts';
import { isIdentity } from './methods.ts';
import { bind, type Given } from './parameters.ts';
import type { Argument, Expression, Stage } from './syntax.ts';

export type Caller = Walk & {
  /** Runs a function of the text's own. Undefined where there is none of that name. */
  call(name: string, args: Given[], frame: Frame): Word[] | undefined;
};

/** One pipeline, stage by stage. */
export class Pipeline {
  private readonly walk: Caller;
  private readonly start: number;
  /** What the stage before has given. */
  private piped?: Word[];

  constructor(walk: Caller) {
    this.walk = walk;
    this.start = walk.runner.commands.length;
  }

  private get earlier(): Command[] {
    return this.walk.runner.commands.slice(this.start);
  }

  run(stages: Stage[], outer: Frame): Word[] {
    for (const [index, stage] of stages.entries()) {
      if (!this.walk.runner.budget.spend(1)) break;
      const redirects = this.redirectsOf(stage, outer);
      const frame = { ...outer, redirects: [...outer.redirects, ...redirects] };
      if (index) Object.assign(frame, { pipedFrom: this.earlier.at(-1), input: contentOf(this.piped) });
      const output = stage.calls ? this.call(stage.args, frame, outer) : this.value(stage, frame, outer);
      this.piped = redirects.some(({ descriptor = 1 }) => descriptor === 1) ? [] : output;
    }
    return this.piped ?? [];
  }

  private redirectsOf({ redirects }: Stage, frame: Frame): Redirect[] {
    this.walk.runner.budget.cutIf(redirects.length > LIMITS.rounds);
    return redirects.slice(0, LIMITS.rounds).map(({ operator, target }) => {
      const path = asPath(this.values(target, frame)[0] ?? literal(''), false);
      const mode = operator.endsWith('>>') ? 'append' : 'overwrite';
      return redirect(mode, path, frame.shell.cwd, Number.parseInt(operator, 10) || undefined);
    });
  }

  /** The commands inside an argument get neither its command's input nor its redirections. */
  private values(value: Expression, frame: Frame): Word[] {
    return evaluate(
      value,
      { ...frame, captured: true, redirects: [], input: undefined, pipedFrom: undefined },
      this.walk,
    );
  }

  private value({ args: [given], redirects }: Stage, frame: Frame, outer: Frame): Word[] {
    if (!given) return [];
    const { value, written } = given;
    // Brackets have the commands in them run to their end first, so a file that they read can be written.
    const output =
      value.type === 'member' && value.args ? evaluate(value, outer, this.walk) : this.values(value, outer);
    if (redirects.length) runSteps([{ ...step('cat'), input: contentOf(output) }], [written], frame, this.walk.runner);
    return output;
  }

  private call([first, ...rest]: Argument[], frame: Frame, outer: Frame): Word[] {
    const { walk, piped } = this;
    if (!first) return [];
    if (first.value.type === 'block') return walk.statements(first.value.body, frame);
    const [program = literal('')] = this.values(first.value, frame);
    const name = cmdletOf(program.text);
    walk.runner.budget.cutIf(rest.length > LIMITS.words);
    const args = rest.slice(0, LIMITS.words);
    if (name === 'foreach-object') return this.forEach(args, { ...outer, redirects: frame.redirects });
    if (/^(?:pwsh|powershell)(?:\.exe)?$/.test(name) && args.at(-1)?.value.type === 'block')
      return this.call(args.slice(-1), { ...frame, shell: { ...frame.shell } }, outer);
    const reader = readerLike(name);
    const given = args.flatMap(({ value }) => this.given(value, frame));
    const written = [
      program.text,
      ...args.map((arg, at) => spelling(arg, given.length === args.length ? given[at] : undefined)),
    ];
    const own = walk.call(program.text, given, frame);
    if (own) return own;
    if (name === 'invoke-expression') {
      const script = contentOf(piped ?? given.at(-1)?.words);
      if (script !== undefined) {
        walk.runner.text(script, { ...outer, depth: outer.depth + 1 }, 'powershell');
        return [unknown(name)];
      }
    }
    const output = this.cmdlet(name, given, written, frame);
    if (output) return output;
    const words = given.flatMap(asWords);
    if (!reader) return this.program(program, words, written, frame);
    const shown = name === 'write-output' ? { ...step('cat'), input: contentOf(words) } : undefined;
    const isSaved = frame.redirects.length > 0 && shown;
    runSteps([isSaved || step(reader, ...(reader === 'echo' ? words : []))], written, frame, walk.runner);
    return name === 'write-output' ? given.flatMap((arg) => arg.words) : this.filtered(name, args, frame);
  }

  private given(value: Expression, frame: Frame): Given[] {
    const words = this.values(value, frame);
    const named = value.type === 'variable' && value.splat && words[0] && this.walk.tables.get(words[0]);
    return named || [{ value, words }];
  }

  private forEach(args: Argument[], frame: Frame): Word[] {
    const items = this.piped ?? [];
    const blocks = args.flatMap(({ value }) => (value.type === 'block' ? value : []));
    if (blocks.length) return blocks.flatMap(({ body }) => this.walk.rounds('_', items, body, frame));
    const [member] = args.slice(-1).map(({ written }) => written);
    if (isIdentity(member ?? '')) return items;
    // The name may be a method's.
    if (!/^(?:name|line|value|length)$/i.test(member ?? '')) this.walk.runner.run([unknown(member ?? '')], frame);
    return [unknown(member ?? '')];
  }

  /** Undefined where it is no cmdlet that we know, or is not called as one. */
  private cmdlet(name: string, given: Given[], written: string[], frame: Frame): Word[] | undefined {
    const { runner } = this.walk;
    const { piped } = this;
    const cmdlet = CMDLETS.get(name);
    const bound = cmdlet && bind(given, cmdlet);
    if (!cmdlet || !bound) return undefined;
    const named = [
      ...bound.get('path').map((path) => asPath(path)),
      ...bound.get('literalpath').map((path) => asPath(path, false)),
    ];
    const paths = (named.length ? named : (piped ?? []).map((path) => asPath(path))).filter(({ text }) => text);
    const { steps, output } = cmdlet.means({ ...bound, piped, paths, cwd: frame.shell.cwd });
    const isRehearsal = bound.has('whatif') || lookUp('whatifpreference', frame.shell)[0]?.text === 'True';
    const done = isRehearsal && !readerLike(name) ? [step('true')] : steps.flatMap((one) => this.saving(one, frame));
    // A cmdlet takes objects from the pipe, and no text.
    runSteps(done, written, { ...frame, input: undefined }, runner);
    const [action] = [...bound.get('erroraction'), ...lookUp('erroractionpreference', frame.shell)];
    const last = done.length ? runner.commands.slice(-1) : [];
    if (/^stop$/i.test(action?.text ?? '') && !frame.conditional) {
      frame.shell.survived = latestOf(frame.shell.survived, last);
      frame.shell.cwdIfCdFails = undefined;
    }
    return output ?? last.map(outputOf);
  }

  /** To write what comes down a pipe is to redirect the program that it comes from, or to edit the file that it does. */
  private saving(given: Step, { shell }: Frame): Step[] {
    const { writes, input } = given;
    if (!writes || input !== undefined || !this.piped) return [given];
    const path = pathFrom(shell.cwd, writes.path);
    const { earlier } = this;
    const reads = ({ name, words, cwd }: Command): boolean =>
      name === 'cat' && words.some((word) => pathFrom(cwd, word).text === path.text);
    if (earlier.some(reads)) return [{ ...given, writes: { ...writes, mode: 'append' } }];
    const program = earlier.find((command) => !command.captured && !command.written && !onlyReads(command));
    if (program) program.redirects = [...program.redirects, redirect(writes.mode, writes.path, shell.cwd)];
    return program ? [] : [given];
  }

  private program(word: Word, words: Word[], written: string[], frame: Frame): Word[] {
    const { runner } = this.walk;
    const before = runner.commands.length;
    const program = asProgram(word);
    // `rd /s /q x` fails in PowerShell, but what it is meant to do is plain.
    const steps = windowsSteps(
      program.text,
      words.filter(({ text }) => !/^-\w/.test(text)),
      frame.shell.cwd,
    );
    const isRehearsal = words.some(({ text }) => /^-whatif$/i.test(text));
    const isCmd = program.text === 'cmd';
    if (steps && !isRehearsal) runSteps(steps, written, frame, runner);
    else runner.run([program, ...(isCmd ? words : words.map(asArgument))], frame);
    const last = runner.commands.length > before ? runner.commands.at(-1) : undefined;
    return [last && !last.written ? outputOf(last) : unknown(program.text)];
  }

  private filtered(name: string, args: Argument[], { shell }: Frame): Word[] {
    const items = this.piped ?? [];
    if (name === 'out-null' || name.startsWith('write-')) return [];
    const [option, property] = args.map(({ written }) => written);
    const keeps =
      args.every(({ written }) => /^-unique$/i.test(written) || isIdentity(written)) ||
      (/^-exp/i.test(option ?? '') && isIdentity(property ?? '') && args.length === 2);
    if (name === 'sort-object' || (name === 'select-object' && keeps)) return items;
    const test = name === 'where-object' ? testOf(args) : undefined;
    if (!test) return [unknown(name)];
    return items
      .slice(0, LIMITS.rounds)
      .map((item) => passing(item, test, (name) => (keyOf(name) === '$_' ? [item] : lookUp(name, shell))));
  }
}

/** `Where-Object Name -like x` is short for `Where-Object { $_.Name -like 'x' }`. */
function testOf(args: Argument[]): Expression | undefined {
  const [first, operator, second] = args.filter(({ written }) => !/^-(?:property|value|filterscript)$/i.test(written));
  if (first?.value.type !== 'text') return first?.value;
  const property: Expression = {
    type: 'member',
    of: { type: 'variable', name: '_' },
    name: first.value.text.toLowerCase(),
  };
  if (!operator) return property;
  return second && { type: 'operation', operator: operator.written.toLowerCase(), operands: [property, second.value] };
}

/** With its variables filled in, where they are known. */
const spelling = ({ written }: Argument, given: Given | undefined): string =>
  !given?.words.length || given.words.some(({ unknown }) => unknown) || /\$(?:true|false)$/i.test(written)
    ? written
    : given.words.map(({ text }) => text).join(',');

/** As a program gets them. */
function asWords({ value, words }: Given): Word[] {
  const isBareList = value.type === 'list' && value.items.every((item) => item.type === 'text' && item.bare);
  if (isBareList) return [literal(words.map(({ text }) => text).join(','))];
  return value.type === 'text' && value.bare && hasWildcard(value.text) ? [{ text: value.text, glob: true }] : words;
}
