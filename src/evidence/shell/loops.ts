import type * as Bash from 'unbash';
import { forEachChild } from 'unbash';
import { LIMITS } from './budget.ts';
import { literal, type Word } from './command.ts';
import { tameRegExp } from './strings.ts';
import { isPlain } from './words.ts';

/** The names that a pattern or a command's output stands for, where the files can be looked at. */
export type Lister = (word: Word, cwd: Word) => string[] | undefined;

function renames(node: Bash.SyntaxNode): boolean {
  if (node.type === 'Command') return node.name?.value === 'mv';
  let found = false;
  forEachChild(node, (child) => {
    found ||= child.type !== 'Word' && renames(child);
  });
  return found;
}

/** What a rename does depends on each name, so a loop that renames goes round once for each of the first files. */
export function roundsOf(items: Word[], body: Bash.CompoundList, cwd: Word, list?: Lister): Word[] {
  if (!list || !renames(body)) return items;
  return items.flatMap((item): Word[] => {
    const names = item.glob || item.source ? list(item, cwd) : undefined;
    if (!names?.length) return [item];
    return [...names.slice(0, LIMITS.rounds).map(literal), ...(names.length > LIMITS.rounds ? [item] : [])];
  });
}

/** What `[[ subject =~ pattern ]]` leaves in BASH_REMATCH: nothing after a miss, undefined where it cannot be told. */
export function rematch(subject: Word, pattern: Word | undefined, written: string): Word[] | undefined {
  const source = /^\$\w+$/.test(written) && !pattern?.unknown ? pattern?.text : written;
  const expression = source && isPlain(subject) && !/['"]|\$[\w{(]/.test(source) && tameRegExp(source, subject.text);
  return expression ? [...(expression.exec(subject.text) ?? [])].map((text = '') => literal(text)) : undefined;
}
