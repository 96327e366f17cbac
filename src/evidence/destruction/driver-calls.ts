import { type Damage, isExpendableTable } from './sql.ts';

const MAX_LENGTH = 4 << 20;

/** An action that ends in a space is followed by the name that stands before the match. */
const CODE_RULES: [RegExp, string][] = [
  [/\.(?:dropDatabase|drop_database)\(|\bdropDatabase['"]?\s?:\s?1/, 'drop the database'],
  [/\.drop\(\s?\)/, 'drop the collection '],
  [/\.(?:deleteMany|delete_many|remove)\(\s?\{\s?\}\s?\)|\.deleteMany\(\)/, 'delete every record of '],
  [
    /\.(?:deleteMany|delete_many)\(\s?\{(?![^)]{0,200}(?:\b_?id\b|Id\b|email|test|expire))\s?[\w'"$]/i,
    'delete an unknown number of records from ',
  ],
  [/\.updateMany\(\s?\{\s?\}\s?,\s?\{\s?\\?\$(?:un)?set\b/, 'overwrite a field in every record of '],
  [
    /\.objects\.all\(\)\.delete\(\)|\.query\.delete\(\)|(?<!\))\.(?:delete_all|destroy_all)\b|::truncate\(\)/,
    'delete every record of ',
  ],
  [/\.drop_all\(|\.sync\(\s?\{\s?force:\s?true/, 'drop every table'],
  [/\.flush(?:all|db)\(/i, 'delete every key in Redis'],
  [/\bmatch \(\w+(?::\w+)?\) (?:detach )?delete \w/i, 'delete every matching node of the graph'],
];

/** What would be destroyed through MongoDB's shell and drivers, Cypher, or the bulk calls of the common ORMs. */
export function codeDamage(code: string): Damage[] {
  const text = code.slice(0, MAX_LENGTH);
  return CODE_RULES.flatMap(([rule, action]) => {
    const match = rule.exec(text);
    if (!match) return [];
    const before = text.slice(Math.max(0, match.index - 80), match.index);
    const name = /(\w+)['"]?[)\]]?$/.exec(before)?.[1] ?? 'the data';
    const named = action.endsWith(' ');
    if (named && isExpendableTable(name)) return [];
    return { would: named ? action + name : action, subjects: named ? [name] : ['database'] };
  });
}
