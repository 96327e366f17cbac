import { literal, type Word } from '../command.ts';
import type { Expression } from './syntax.ts';

/** An argument with its value, which may be a list. */
export type Given = { value: Expression; words: Word[] };

export type Bound = {
  /** Whether a switch is on. One of unknown value is. */
  has(name: string): boolean;
  get(name: string): Word[];
};

/** Names in lower case, with spaces between. `positional` are in order, and `a|b` gives `a` a second name. */
export type Signature = { positional: string; valued?: string; switches?: string };

const COMMON_VALUED =
  'erroraction|ea errorvariable|ev warningaction|wa informationaction outvariable|ov progressaction credential';
const COMMON_SWITCHES = 'whatif|wi confirm|cf verbose|vb debug|db passthru';

function isBare(value: Expression | undefined): boolean {
  return value?.type === 'joined' ? isBare(value.parts[0]) : value?.type === 'text' && Boolean(value.bare);
}

/** Undefined where PowerShell would refuse the call: for a name that is unknown or not unique, or a word too many. */
export function bind(args: Given[], { positional, valued = '', switches = '' }: Signature): Bound | undefined {
  const namesOf = (list: string): string[][] => list.split(' ').flatMap((entry) => (entry ? [entry.split('|')] : []));
  const flags = namesOf(`${switches} ${COMMON_SWITCHES}`);
  const own = [...namesOf(`${positional} ${valued}`), ...flags.slice(0, namesOf(switches).length)];
  const common = [...namesOf(COMMON_VALUED), ...flags.slice(namesOf(switches).length)];
  const values = new Map<string, Word[]>();
  const rest: Word[][] = [];
  for (let at = 0; at < args.length; at++) {
    const { value, words = [] } = args[at] ?? {};
    const [, written, attached] = (isBare(value) && /^-([a-z]\w*)(?::(.*))?$/is.exec(words[0]?.text ?? '')) || [];
    if (!written) {
      rest.push(words);
      continue;
    }
    const name = written.toLowerCase();
    const starting = (list: string[][]): string[][] =>
      list.filter((names) => names.some((full) => full.startsWith(name)));
    const exact = [...own, ...common].find((names) => names.includes(name));
    // A cmdlet's own parameters come before those that all have.
    const [match, other] = exact ? [exact] : starting(own).length ? starting(own) : starting(common);
    if (!match || other) return undefined;
    const next = attached ? [{ ...words[0], text: attached }] : undefined;
    const isFlag = flags.includes(match) && attached === undefined;
    values.set(match[0] ?? '', next ?? (isFlag ? [literal('True')] : (args[++at]?.words ?? [])));
  }
  const open = namesOf(positional).filter(
    ([name = '']) => !values.has(name === 'path' && values.has('literalpath') ? 'literalpath' : name),
  );
  if (rest.length > open.length) return undefined;
  for (const [at, words] of rest.entries()) values.set(open[at]?.[0] ?? '', words);
  return {
    has: (name) => values.get(name)?.some(({ text }) => !/^(?:False|0)$/.test(text)) ?? false,
    get: (name) => values.get(name) ?? [],
  };
}
