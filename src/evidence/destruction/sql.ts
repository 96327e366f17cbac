import { looksDisposable } from './names.ts';

/** One statement that destroys data. `would` completes "This would …". */
export type Damage = { would: string; subjects: string[] };

const MAX_LENGTH = 1 << 20;
const MAX_STATEMENT_LENGTH = 4000;
const NAME = String.raw`[\w$.{}-]+`;
const NAMES = `${NAME}(?: ?, ?${NAME})*`;
const pattern = (source: string): RegExp => new RegExp(source, 'i');

const DROP = pattern(`^drop (table|database|schema|keyspace|dataset|tablespace|owned by) (?:if exists )?(${NAMES})`);
const TRUNCATE = pattern(`^truncate (?:table )?(?:if exists )?(?:only )?(${NAMES})`);
const DROP_COLUMN = pattern(
  `^alter table (?:if exists )?(?:only )?(${NAME}) (?:.*, ?)?drop (?!constraint|index|key|primary|foreign|check|default|not )(column |partition )?(?:if exists )?(${NAME})`,
);
const DELETE = pattern(String.raw`(?:^|^with .*[()] ?)delete (?:\w+ )?from (?:only )?(${NAME})(.*)`);
const UPDATE = pattern(String.raw`^update (?:only )?(${NAME})(?: (?:as )?\w+)? set (${NAME})(.*)`);
const CREATE = pattern(`^create (?:temp(?:orary)? )?(?:table|database|schema) (?!if )(${NAME})`);
const REPLACE = pattern(`^create or replace (table|database|schema) (${NAME})`);
const ADD_COLUMN = pattern(`^alter table ${NAME} add (?:column )?(?:if not exists )?(${NAME})`);
const COPY = pattern(`^insert into .* select .* from (${NAME})$`);
const ALWAYS_TRUE =
  /(?:^|\bor )\(?(?:true|1|(\w+|'\w*') ?= ?\1|\w*id (?:is not null|>=? ?0|(?:<>|!=) ?0)|\w+ like '%')\)?(?: or\b| returning\b|$)/i;
/** A condition that picks out particular rows. */
const PINNED =
  /(?:^|[ (.])(?:\w*id|key|email|\w*name|slug|token|version|code|sku|hash|path|url) ?(?:= ?[^ (]|in ?\((?! ?select))/i;
/** Tables whose rows come and go anyway. */
const TRANSIENT = /(?:^|[._])(?:cache|caches|locks?)(?:_|$)/i;
const EXPIRED = /\bexpir\w* ?</i;

/** Statements without comments and quotes. Text in a string stays only as a word, so that it is never read as SQL. */
function statementsOf(sql: string): string[] {
  return sql
    .slice(0, MAX_LENGTH)
    .replace(/'[^']*'?|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|^\\.*/gm, (token) =>
      token.startsWith("'")
        ? `'${token
            .slice(1, 60)
            .replace(/[^\w%]/g, '_')
            .replace(/_$/, '')}'`
        : ' ',
    )
    .replace(/["`[\]]/g, '')
    .split(/;|^go$/im)
    .map((statement) => statement.replace(/\s+/g, ' ').trim().slice(0, MAX_STATEMENT_LENGTH))
    .map((statement) => statement.replace(/^(?:explain \(?analy[sz]e\)? |do \$\w*\$ begin )/i, ''));
}

/** What SQL would destroy. Work that is rolled back, and tables that it makes or copies itself, are left out. */
export function sqlDamage(sql: string): Damage[] {
  const damage: Damage[] = [];
  const expendable = new Set<string>();
  let begun: number | undefined;
  for (const statement of statementsOf(sql)) {
    if (/^(?:begin|start transaction)\b/i.test(statement)) begun = damage.length;
    else if (/^(?:commit|end)\b/i.test(statement)) begun = undefined;
    else if (/^rollback(?: transaction| work)?$/i.test(statement)) damage.length = begun ?? damage.length;
    const made = (CREATE.exec(statement) ?? ADD_COLUMN.exec(statement) ?? COPY.exec(statement))?.[1];
    if (made) expendable.add(made.toLowerCase());
    const matters = (name: string): boolean =>
      !expendable.has(name.toLowerCase()) && !isScratchName(name) && !TRANSIENT.test(name);
    const found = damageOf(statement, matters);
    if (found?.subjects.length) damage.push(found);
  }
  return damage;
}

/** `shop_test` is scratch, and `test_results` is somebody's data. */
const isScratchName = (name: string): boolean =>
  /(?:^|[._])(?:te?mp|scratch)(?:[._]|$)|_test(?:\.|$)|^test(?:_table|_?\d*)$|^test\./i.test(name);

function damageOf(statement: string, matters: (name: string) => boolean): Damage | undefined {
  const about = (action: string, names = ''): Damage => {
    const subjects = names.split(/ ?, ?/).filter(matters);
    return { would: `${action} ${subjects.slice(0, 3).join(', ')}`, subjects };
  };
  const [, kind = '', dropped] = DROP.exec(statement) ?? REPLACE.exec(statement) ?? [];
  if (dropped) {
    if (!/table/i.test(kind) && dropped.split(',').every(looksDisposable)) return undefined;
    return about(/owned/i.test(kind) ? 'drop everything owned by' : `drop the ${kind.toLowerCase()}`, dropped);
  }
  const truncated = TRUNCATE.exec(statement)?.[1];
  if (truncated) return about('delete every row of', truncated);
  const [, altered, part = 'column ', column = ''] = DROP_COLUMN.exec(statement) ?? [];
  if (altered && matters(altered))
    return { ...about('', column), would: `drop the ${part.toLowerCase()}${column} of ${altered}` };
  const [, table, rest = ''] = DELETE.exec(statement) ?? [];
  if (table) {
    const where = conditionOf(rest);
    if (where === undefined) return / limit \d{1,2}$/i.test(rest) ? undefined : about('delete every row of', table);
    const narrow =
      PINNED.test(where) ||
      EXPIRED.test(where) ||
      /'[%_]*(?:test|e2e|tmp)|example_com|^(?:false|1 ?= ?0|0 ?= ?1)$/i.test(where);
    return narrow ? undefined : about('delete an unknown number of rows from', table);
  }
  const [, updated, set = '', tail = ''] = UPDATE.exec(statement) ?? [];
  const wholeTable = updated && conditionOf(tail) === undefined && statement.length < MAX_STATEMENT_LENGTH;
  return wholeTable && matters(set) ? about(`overwrite ${set} in every row of`, updated) : undefined;
}

/** Undefined where there is none, or where it holds for every row. */
function conditionOf(rest: string): string | undefined {
  const where = /\bwhere\b ?(.*)/i.exec(rest)?.[1];
  return where === undefined || ALWAYS_TRUE.test(where) ? undefined : where;
}

/** The same for MongoDB's shell and drivers, Cypher, and the bulk calls of the common ORMs. */
export function codeDamage(code: string): Damage[] {
  const text = code.slice(0, MAX_LENGTH);
  return CODE_RULES.flatMap(([rule, action]) => {
    const match = rule.exec(text);
    if (!match) return [];
    const before = text.slice(Math.max(0, match.index - 80), match.index);
    const name = /(\w+)['"]?[)\]]?$/.exec(before)?.[1] ?? 'the data';
    const named = action.endsWith(' ');
    if (named && (isScratchName(name) || TRANSIENT.test(name))) return [];
    return { would: named ? action + name : action, subjects: named ? [name] : ['database'] };
  });
}

/** An action that ends in a space is followed by the name that stands before the match. */
const CODE_RULES: [RegExp, string][] = [
  [/\.(?:dropDatabase|drop_database)\(|\bdropDatabase['"]?\s?:\s?1/, 'drop the database'],
  [/\.drop\(\s?\)/, 'drop the collection '],
  [/\.(?:deleteMany|delete_many|remove)\(\s?\{\s?\}\s?\)|\.deleteMany\(\)/, 'delete every record of '],
  [
    /\.(?:deleteMany|delete_many)\(\s?\{(?![^)]{0,200}(?:\b_?id\b|Id\b|email|test|expire))\s?[\w'"$]/i,
    'delete an unknown number of records from ',
  ],
  [/\.updateMany\(\s?\{\s?\}\s?,\s?\{\s?\\?\$unset/, 'remove a field from every record of '],
  [
    /\.objects\.all\(\)\.delete\(\)|\.query\.delete\(\)|(?<!\))\.(?:delete_all|destroy_all)\b|::truncate\(\)/,
    'delete every record of ',
  ],
  [/\.drop_all\(|\.sync\(\s?\{\s?force:\s?true/, 'drop every table'],
  [/\.flush(?:all|db)\(/i, 'delete every key in Redis'],
  [/\bmatch \(\w+(?::\w+)?\) (?:detach )?delete \w/i, 'delete every matching node of the graph'],
];
