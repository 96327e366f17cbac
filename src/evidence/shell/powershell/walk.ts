import { LIMITS } from '../budget.ts';
import { type Command, literal, type Word } from '../command.ts';
import type { Frame, Runner } from '../frame.ts';
import { latestOf, subshellOf } from '../state.ts';
import { runSteps, step } from '../windows/steps.ts';
import { unknown } from '../windows/values.ts';
import { deeper, evaluate, keyOf, lookUp, sum } from './evaluate.ts';
import { passing } from './filters.ts';
import { bind, type Given } from './parameters.ts';
import { parsePowerShell } from './parse.ts';
import { type Caller, Pipeline } from './pipeline.ts';
import { type Expression, onlyStage, type Statement } from './syntax.ts';

type Of<Type> = Extract<Statement, { type: Type }>;

/** Reads PowerShell into the same commands that bash text gives. False where it does not parse, and so nothing runs. */
export function walkPowerShell(text: string, frame: Frame, runner: Runner): boolean {
  const body = parsePowerShell(text);
  if (body) new PowerShellWalker(runner).statements(body, frame);
  return body !== undefined;
}

const not = (test: Expression): Expression => ({ type: 'operation', operator: '-not', operands: [test] });

class PowerShellWalker implements Caller {
  readonly runner: Runner;
  readonly tables = new WeakMap<Word, Given[]>();
  private readonly functions = new Map<string, Statement[]>();
  /** What the loops around stand at. A test may pick among these. */
  private readonly items = new WeakSet<Word>();

  constructor(runner: Runner) {
    this.runner = runner;
  }

  statements(body: Statement[], outer: Frame): Word[] {
    const output: Word[] = [];
    for (const statement of body) {
      const frame = deeper(outer, this.runner);
      if (!frame) break;
      output.push(...this.statement(statement, frame).slice(0, LIMITS.words));
    }
    return output;
  }

  private statement(node: Statement, frame: Frame): Word[] {
    switch (node.type) {
      case 'pipeline':
        return new Pipeline(this).run(node.stages, node.background ? { ...frame, background: true } : frame);
      case 'chain':
        return this.chain(node, frame);
      case 'assignment':
        this.assign(node, frame);
        return [];
      case 'if':
        return this.branches(node, { ...frame, conditional: true });
      case 'foreach':
        return this.rounds(
          node.variable,
          this.statements([node.items], { ...frame, captured: true }),
          node.body,
          frame,
        );
      case 'repeat':
        this.narrow({ type: 'list', items: [] }, frame);
        for (const part of node.parts) evaluate(part, { ...frame, conditional: true }, this);
        return [unknown('loop')];
      case 'try': {
        const output = this.statements(node.body, frame);
        this.statements(node.handlers, { ...frame, fallback: true, conditional: true, shell: subshellOf(frame.shell) });
        return [...output, ...this.statements(node.cleanup, frame)];
      }
      case 'function':
        this.functions.set(node.name.toLowerCase(), node.body);
        return [];
      case 'parameters':
        for (const { name, otherwise } of node.parameters)
          if (otherwise && !frame.shell.values.has(keyOf(name)))
            frame.shell.values.set(keyOf(name), evaluate(otherwise, frame, this));
        return [];
      case 'leave': {
        const output = node.value ? this.statements([node.value], frame) : [];
        this.runner.run([literal(node.keyword === 'throw' ? 'exit' : node.keyword)], frame);
        return node.keyword === 'return' ? output : [];
      }
    }
  }

  private chain({ parts }: Of<'chain'>, frame: Frame): Word[] {
    let succeeded: Command[] = [];
    return parts.flatMap(({ after, statement }) => {
      succeeded = after === '&&' ? latestOf(succeeded, this.runner.commands.slice(-1)) : [];
      if (after) frame.shell.cwdIfCdFails = undefined;
      const fallback = after === '||' || frame.fallback;
      return this.statements([statement], { ...frame, fallback, requires: latestOf(frame.requires, succeeded) });
    });
  }

  private assign({ target, operator, value }: Of<'assignment'>, frame: Frame): void {
    const { shell } = frame;
    const given = this.statements([value], { ...frame, captured: true });
    const variable = target.type === 'operation' && /^\[./.test(target.operator) ? target.operands[0] : target;
    if (variable?.type !== 'variable') {
      // To set a file's property changes the file.
      const isConsole = target.type === 'member' && target.of.type === 'type' && /console$/.test(target.of.name);
      if (target.type === 'member' && !isConsole) this.runner.run([unknown(target.name)], { ...frame, captured: true });
      return;
    }
    const { name } = variable;
    const words = operator === '=' ? given : operator === '+=' ? sum(lookUp(name, shell), given) : [unknown(name)];
    if (!/^env:/i.test(name)) {
      shell.values.set(keyOf(name), words);
      return;
    }
    const [key, word = literal('')] = [name.slice(4).toUpperCase(), words[0]];
    shell.values.set(key, [word]);
    runSteps([step('export', literal(`${key}=${word.text}`))], [`$${name}`, '=', word.text], frame, this.runner);
  }

  private branches({ branches }: Of<'if'>, frame: Frame): Word[] {
    const { commands } = this.runner;
    const { shell } = frame;
    const output = branches.flatMap(({ test, body }) => {
      if (!test) return this.statements(body, frame);
      const start = commands.length;
      evaluate(test, { ...frame, captured: true }, this);
      const written = onlyStage(test.type === 'group' ? test.body : [])?.args[0]?.written ?? '';
      const tested = commands.slice(/\$\?|\$LASTEXITCODE/i.test(written) ? Math.max(0, start - 1) : start).slice(-5);
      const onFailure = /^(?:!|-not\b)|-(?:ne|g[te]) /i.test(written);
      const before = this.narrow(test, frame);
      const given = this.statements(body, onFailure ? frame : { ...frame, requires: latestOf(frame.requires, tested) });
      for (const [key, words] of before) shell.values.set(key, words);
      const leaves = body.at(-1)?.type === 'leave';
      if (leaves && onFailure) shell.survived = latestOf(shell.survived, tested);
      if (leaves || branches.length > 1) this.narrow(not(test), frame);
      return given;
    });
    // Only one branch gives its value.
    return branches.length > 1 && output.length ? [unknown('if')] : output;
  }

  /** From here on, a loop's item is only what passes this test. Gives the variables as they were. */
  private narrow(test: Expression, { shell }: Frame): [key: string, words: Word[]][] {
    this.runner.budget.spend(shell.values.size);
    const before = [...shell.values].filter(([, [word]]) => word && this.items.has(word));
    const after = before.map(([, words]) => words.map((word) => passing(word, test, (name) => lookUp(name, shell))));
    for (const [at, [key]] of before.entries()) {
      shell.values.set(key, after[at] ?? []);
      for (const word of after[at] ?? []) this.items.add(word);
    }
    return before;
  }

  rounds(name: string, items: Word[], body: Statement[], frame: Frame): Word[] {
    const { values } = frame.shell;
    const outer = values.get('$_');
    // With no items it may still run, as what we know of a command's output can fall short.
    const isWhole = items.length > 0 && items.length <= LIMITS.rounds;
    const output = [...items.slice(0, LIMITS.rounds), ...(isWhole ? [] : [unknown(name)])].flatMap((word) => {
      const item = { ...word };
      this.items.add(item);
      values.set(keyOf(name), [item]);
      return this.statements(body, frame);
    });
    values.delete(keyOf(name));
    if (outer) values.set('$_', outer);
    return output;
  }

  call(name: string, args: Given[], frame: Frame): Word[] | undefined {
    const body = this.functions.get(name.toLowerCase());
    if (!body) return undefined;
    const parameters = body.flatMap((statement) => (statement.type === 'parameters' ? statement.parameters : []));
    const names = (switches: boolean): string =>
      parameters.flatMap(({ name, isSwitch }) => (isSwitch === switches ? name.toLowerCase() : [])).join(' ');
    const bound = bind(args, { positional: names(false), switches: names(true) });
    if (!this.runner.budget.spend(frame.shell.values.size + parameters.length) || bound?.has('whatif')) return [];
    const shell = subshellOf(frame.shell);
    for (const { name, otherwise } of parameters) {
      const words = bound?.get(name.toLowerCase()) ?? [];
      if (bound && otherwise && words.length === 0) shell.values.delete(keyOf(name));
      else shell.values.set(keyOf(name), words.length ? words : [unknown(name)]);
    }
    const output = this.statements(body, { ...frame, shell });
    frame.shell.cwd = shell.cwd;
    return output;
  }
}
