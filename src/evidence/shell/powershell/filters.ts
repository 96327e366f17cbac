/** What is left of a list after `Where-Object`, or inside an `if` in a loop over it. */
import { literal, type Word } from '../command.ts';
import { anyOf, narrowed, standIn } from '../windows/listing.ts';
import { unknown } from '../windows/values.ts';
import { cmdletOf } from './aliases.ts';
import { type Expression, onlyStage } from './syntax.ts';

/** The values of a variable. */
type LookUp = (name: string) => Word[];

const IS_THERE = '-true';
const MAX_TEST_LENGTH = 150;
/** As the tests that mean the same. */
const METHODS: Record<string, (text: string) => string> = {
  startswith: (text) => `${text}*`,
  endswith: (text) => `*${text}`,
  contains: (text) => `*${text}*`,
};

/** Unknown unless the whole test is understood: to guess that it takes everything would raise false alarms. */
export function passing(item: Word, test: Expression, lookUp: LookUp): Word {
  const found = new TestReader(item, lookUp).read(test, 0);
  const { source } = item;
  if (!found || found.length > MAX_TEST_LENGTH) return unknown(item.text);
  if (source?.name === 'find') return narrowed(source, found);
  const terms = found.filter((term) => term !== '(' && term !== ')');
  if (terms.every((term) => term === IS_THERE || term === '!')) return item;
  const isByName =
    source?.name === 'pgrep' &&
    source.args[0] === '*' &&
    terms.every((term, at) => at % 3 === 1 || term === (at % 3 ? '-o' : '-iname'));
  return isByName
    ? standIn('pgrep', terms.filter((_, at) => at % 3 === 1).map(literal), source.cwd)
    : unknown(item.text);
}

class TestReader {
  private readonly item: Word;
  private readonly lookUp: LookUp;

  constructor(item: Word, lookUp: LookUp) {
    this.item = item;
    this.lookUp = lookUp;
  }

  /** The test in find's words. */
  read(test: Expression | undefined, depth: number): string[] | undefined {
    if (!test || depth > 20) return undefined;
    if (test.type === 'group' || test.type === 'block') {
      const { calls, args = [] } = onlyStage(test.body) ?? {};
      if (!calls) return this.read(args[0]?.value, depth + 1);
      const isOfItem =
        !this.item.source || args.some(({ value }) => /^(?:|fullname)$/.test(this.property(value) ?? '?'));
      return cmdletOf(args[0]?.written ?? '') === 'test-path' && isOfItem ? [IS_THERE] : undefined;
    }
    if (test.type === 'member') {
      if (this.property(test) === 'psiscontainer') return ['-type', 'd'];
      const pattern = Object.hasOwn(METHODS, test.name) ? METHODS[test.name] : undefined;
      return pattern && matching(this.property(test.of), this.texts(test.args?.[0])?.map(pattern));
    }
    if (test.type !== 'operation') return undefined;
    const [left, right] = test.operands;
    if (!/^(?:-not|!|-and|-or)$/.test(test.operator)) return this.comparison(test.operator, left, right);
    const [first, second] = [this.read(left, depth + 1), this.read(right, depth + 1)];
    if (!right) return first && ['!', ...anyOf([first])];
    return first && second && anyOf(test.operator === '-or' ? [first, second] : [[...first, ...second]]);
  }

  private comparison(operator: string, left?: Expression, right?: Expression): string[] | undefined {
    const [, not, kind] = /^-[ci]?(not|n(?=e$))?(eq?|like|match|in|contains|[lg][te])$/.exec(operator) ?? [];
    const [subject, values] = kind === 'contains' ? [right, left] : [left, right];
    const property = this.property(subject);
    const texts = this.texts(values);
    // As with `find -mtime`, a file may be of any age.
    if (/^(?:last(?:write|access)|creation)time/.test(property ?? '')) return ['-mtime', '0'];
    if (!kind || /^[lg][te]$/.test(kind)) return undefined;
    const isEmpty = property === 'length' && texts?.join() === '0';
    const test = isEmpty ? ['-size', '0'] : matching(property, kind === 'match' ? wildcardsOf(texts?.[0]) : texts);
    return test && not ? ['!', ...test] : test;
  }

  /** Which property of the item this is; empty for the item itself. */
  private property(value: Expression | undefined): string | undefined {
    if (value?.type === 'variable') return this.lookUp(value.name)[0] === this.item ? '' : undefined;
    return value?.type === 'member' && !value.args && this.property(value.of) === '' ? value.name : undefined;
  }

  private texts(value: Expression | undefined): string[] | undefined {
    if (value?.type === 'text') return [value.text];
    if (value?.type === 'group')
      return this.texts(onlyStage(value.body)?.args.find((_, at, all) => all.length === at + 1 && !at)?.value);
    if (value?.type === 'list')
      return value.items.every((item) => item.type === 'text') ? value.items.map(({ text }) => text) : undefined;
    const words = value?.type === 'variable' ? this.lookUp(value.name) : undefined;
    return words?.some((word) => word.unknown) ? undefined : words?.map(({ text }) => text);
  }
}

function matching(property: string | undefined, patterns: string[] | undefined): string[] | undefined {
  if (!patterns?.length) return undefined;
  if (property === 'fullname') return anyOf(patterns.map((pattern) => ['-ipath', pattern.replaceAll('\\', '/')]));
  if (property === 'extension' && patterns.every((pattern) => /^\*?\.\w+$/.test(pattern)))
    return anyOf(patterns.map((pattern) => ['-iname', `*${pattern}`]));
  return property === 'name' || property === 'processname'
    ? anyOf(patterns.map((name) => ['-iname', name]))
    : undefined;
}

/** A regular expression of plain text, anchors, `.*` and one set of alternatives. */
function wildcardsOf(pattern: string | undefined): string[] | undefined {
  if (pattern === undefined || pattern.length > 200) return undefined;
  const [, before = '', choices = pattern, after = ''] = /^([^(|]*)\((?:\?:)?([^()]*)\)([^)|]*)$/.exec(pattern) ?? [];
  const each = choices.split('|').map((choice) => before + choice + after);
  if (each.some((choice) => !/^\^?(?:[\w /-]|\\[\\./-]|\.\*?)+\$?$/.test(choice))) return undefined;
  return each.map((choice) =>
    `*${choice}*`
      .replace(/^\*\^|\$\*$/g, '')
      .replace(/\\(.)|\.\*?/g, (sign, escaped?: string) => escaped ?? (sign === '.' ? '?' : '*')),
  );
}
