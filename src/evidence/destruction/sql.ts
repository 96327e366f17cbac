import { looksDisposable } from './names.ts';

/** One statement that destroys data. `would` completes "This would …". */
export type Damage = { would: string; subjects: string[] };

const MAX_LENGTH = 4 << 20;
const MAX_STATEMENT_LENGTH = 4000;
const NAME = String.raw`[\w$.{}-]+`;
const NAMES = `${NAME}(?: ?, ?${NAME})*`;
const pattern = (source: string): RegExp => new RegExp(source, 'i');

const DROP = pattern(`^drop (table|database|schema|keyspace|dataset|tablespace|owned by) (?:if exists )?(${NAMES})`);
const DROP_CASCADE = pattern(`^drop (?:type|domain|extension) (?:if exists )?(${NAMES}) cascade`);
const TRUNCATE = pattern(`^truncate (?:table )?(?:if exists )?(?:only )?(${NAMES})`);
const DROP_COLUMN = pattern(
  `^alter table (?:if exists )?(?:only )?(${NAME}) (?:.*, ?)?drop (?!constraint|index|key|primary|foreign|check|default|not )(column |partition )?(?:if exists )?(${NAME})`,
);
const DELETE = pattern(String.raw`(?:^|^with .*[()] ?)delete (?:\w+ )?from (?:only )?(${NAME})(.*)`);
const UPDATE = pattern(String.raw`^update (?:only )?(${NAME})(?: (?:as )?\w+)? set (${NAME})(.*)`);
const CREATE = pattern(`^create (?:temp(?:orary)? )?(?:table|database|schema) (?!if )(${NAME})`);
const REPLACE = pattern(`^create or replace (table|database|schema) (${NAME})`);
const ADD_COLUMN = pattern(`^alter table ${NAME} add (?:column )?(?:if not exists )?(${NAME})`);
const COPY = pattern(String.raw`^insert into [^ (]+ ?(?:\([^)]*\) )?select .* from (${NAME})$`);
const ALWAYS_TRUE =
  /(?:^|\bor )\(?(?:true|1|(\w{1,60}|'\w*') ?= ?\1|\w*id (?:is not null|>=? ?0|(?:<>|!=) ?0)|\w+ like '%')\)?(?: or\b| returning\b|$)/i;
/** A condition that picks out particular rows. */
const PINNED =
  /(?:^|[ (.])(?:\w*id|key|email|\w*name|slug|token|version|code|sku|hash|path|url) ?(?:= ?[^ (]|in ?\((?! ?select))/i;
/** Tables whose rows come and go anyway. */
const TRANSIENT = /(?:^|[._])(?:cache|caches|locks?)(?:_|$)/i;
const EXPIRED = /\bexpir\w* ?</i;

const NOT_SQL =
  /'[^']*'?|--.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|^\\.*|\bas\s{1,20}(\$\w{0,20}\$)[\s\S]*?(?:\1|(?![\s\S]))/gim;

/** Statements without comments, quotes or the bodies of functions. A string stays only as one word. */
function statementsOf(sql: string): string[] {
  const asWord = (quoted: string): string =>
    `'${quoted
      .slice(1, -1)
      .slice(0, 60)
      .replace(/[^\w%]/g, '_')}'`;
  return sql
    .slice(0, MAX_LENGTH)
    .replace(NOT_SQL, (token) => (token.startsWith("'") ? asWord(token) : ' '))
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
    const matters = (name: string): boolean => !expendable.has(name.toLowerCase()) && !isExpendableTable(name);
    const found = damageOf(statement, matters);
    if (found?.subjects.length) damage.push(found);
  }
  return damage;
}

/** `shop_test` is scratch, and `test_results` is somebody's data. */
export const isExpendableTable = (name: string): boolean =>
  TRANSIENT.test(name) ||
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
  const cascading = DROP_CASCADE.exec(statement)?.[1];
  if (cascading) return about('drop every column that depends on', cascading);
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
