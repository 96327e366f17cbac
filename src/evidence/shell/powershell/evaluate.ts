import { LIMITS } from '../budget.ts';
import { literal, type Word } from '../command.ts';
import type { Frame, Runner } from '../frame.ts';
import type { Shell } from '../state.ts';
import { runSteps } from '../windows/steps.ts';
import { environmentValue, propertyOf, unknown } from '../windows/values.ts';
import { concatenate } from '../words.ts';
import { isIdentity, methodCall, staticCall } from './methods.ts';
import type { Given } from './parameters.ts';
import type { Expression, Statement } from './syntax.ts';

/** Statements and expressions hold each other. Each gives its output as a list of words. */
export type Walk = {
  readonly runner: Runner;
  /** Each hash table as the arguments that `@name` makes of it. */
  readonly tables: WeakMap<Word, Given[]>;
  statements(body: Statement[], frame: Frame): Word[];
  /** Runs a script block once for each item, which it has under this name. */
  rounds(name: string, items: Word[], body: Statement[], frame: Frame): Word[];
};

type Of<Type> = Extract<Expression, { type: Type }>;

const CONSTANTS = new Map([
  ['true', [literal('True')]],
  ['false', [literal('False')]],
  ['null', []],
  ['home', [literal('~')]],
]);

/** The sign keeps them apart from the environment's variables, which other shells see too. */
export const keyOf = (name: string): string => `$${name.toLowerCase()}`;

export function lookUp(name: string, shell: Shell): Word[] {
  if (/^env:/i.test(name)) return [environmentValue(name.slice(4), shell)];
  if (/^pwd$/i.test(name)) return [shell.cwd];
  // The name may say something, as `$prodUrl` does.
  const unset = { text: `$($${name.replace(/\W/g, '_')})`, unknown: true };
  return CONSTANTS.get(name.toLowerCase()) ?? shell.values.get(keyOf(name)) ?? [unset];
}

/** The frame for one level further in; undefined once there has been too much work. */
export function deeper(frame: Frame, { budget }: Runner): Frame | undefined {
  budget.spent.nodes++;
  return budget.cutIf(frame.depth > LIMITS.depth) || !budget.spend() ? undefined : { ...frame, depth: frame.depth + 1 };
}

export function evaluate(value: Expression, outer: Frame, walk: Walk): Word[] {
  if (value.type === 'text') return walk.runner.budget.spend(1, value.text.length) ? [literal(value.text)] : [];
  const frame = deeper(outer, walk.runner);
  const words = frame ? compute(value, frame, walk) : [];
  const size = words.reduce((sum, { text }) => sum + text.length, 0);
  return walk.runner.budget.spend(words.length, size) ? words : [unknown('')];
}

function compute(value: Exclude<Expression, { type: 'text' }>, frame: Frame, walk: Walk): Word[] {
  const each = (values: Expression[]): Word[][] => values.map((one) => evaluate(one, frame, walk));
  switch (value.type) {
    case 'variable':
      return lookUp(value.name, frame.shell);
    case 'joined':
      return [each(value.parts).map(asText).reduce(concatenate)];
    case 'list':
      return each(value.items).flat();
    case 'group':
      return walk.statements(value.body, frame);
    case 'table': {
      const table = unknown('table');
      const named = value.entries.flatMap(([key, entry]): Given[] => {
        const words = walk.statements([entry], frame);
        const text = `-${key.type === 'text' ? key.text : ''}:`;
        return [
          { value: { type: 'text', text, bare: true }, words: [literal(text)] },
          { value, words },
        ];
      });
      walk.tables.set(table, named);
      return [table];
    }
    case 'block':
      // Whatever is given a script block is taken to run it.
      walk.rounds('_', [], value.body, { ...frame, conditional: true });
      return [unknown('block')];
    case 'type':
      return [unknown(value.name)];
    case 'member':
      return member(value, frame, walk);
    case 'operation':
      return operation(value, each(value.operands), frame.shell);
  }
}

/** A list in a string has spaces between its items. */
const asText = (words: Word[]): Word =>
  words.reduce((text, word, at) => [literal(at ? ' ' : ''), word].reduce(concatenate, text), literal(''));

export function sum(left: Word[], right: Word[]): Word[] {
  const [first, second] = [left[0], right[0]];
  if (!first || !second || left.length > 1 || right.length > 1 || (first.source && second.source))
    return [...left, ...right];
  return [/^\d+$/.test(first.text) ? unknown('sum') : concatenate(first, second)];
}

function operation({ operator, operands }: Of<'operation'>, [left = [], right]: Word[][], shell: Shell): Word[] {
  if (operator === '+' && right) return sum(left, right);
  if (/^(?:,|\[(?:string|array|(?:system\.)?io\.\w+info)(?:\[\])?\])$/i.test(operator)) return left;
  const [target] = operands;
  if (/^(?:\+\+|--)$/.test(operator) && target?.type === 'variable') shell.values.delete(keyOf(target.name));
  return [unknown(`${left[0]?.text ?? ''}${operator}${right?.[0]?.text ?? ''}`)];
}

function member({ of, name, args, written }: Of<'member'>, frame: Frame, walk: Walk): Word[] {
  const owner = evaluate(of, frame, walk);
  const result = [propertyOf(owner[0], name)];
  if (!args) return isIdentity(name) ? owner : result;
  const [block] = args;
  if (name === 'foreach' && block?.type === 'block') return walk.rounds('_', owner, block.body, frame);
  const given = args.map((arg) => evaluate(arg, frame, walk));
  const meaning =
    of.type === 'type' ? staticCall(of.name, name, given, frame.shell.cwd) : methodCall(owner, name, given);
  runSteps(meaning?.steps ?? [{ words: [unknown(name)] }], [written ?? name], frame, walk.runner);
  // It may have changed the value, as `Add` and `Remove` do.
  if (!meaning && of.type === 'variable') frame.shell.values.delete(keyOf(of.name));
  return meaning?.output ?? result;
}
