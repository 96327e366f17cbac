import { posix } from 'node:path';
import { oneLine } from '../../base/text/plain.ts';
import type { Loss } from '../../events/loss.ts';
import { type Command, inputOf } from '../shell/command.ts';
import { readOptions } from '../shell/options.ts';
import { codeDamage } from './driver-calls.ts';
import { locate } from './file-acts.ts';
import { EMPTYING, type Intent, type Surroundings, shown } from './intent.ts';
import { looksDisposable, looksLikeProduction } from './names.ts';
import { type Damage, sqlDamage } from './sql.ts';
import { settingOf } from './target.ts';

const CLIENT =
  /^(?:psql|pgcli|mysql|mycli|mysqlsh|mariadb|sqlite3?|litecli|duckdb|sqlcmd|sqlplus|cqlsh|clickhouse(?:-client)?|cockroach|snowsql|usql|trino|presto|beeline|spark-sql|influx|cypher-shell|mongo|mongosh)$/;
/** Other programs that take SQL, after these subcommands. */
const TAKES_SQL =
  /^(?:bq (?:\S+ )*?query|wrangler d1 execute|turso db shell|pscale shell|heroku pg:psql|supabase db (?:query|execute)|prisma db execute|snow sql|railway connect|(?:fly|flyctl) (?:postgres|pg) connect|aws (?:rds-data|redshift-data|athena) |gcloud (?:sql connect|spanner databases)|(?:\S+ )?(?:\S*manage\.py dbshell|artisan (?:db|tinker)|rails (?:db|dbconsole|runner|r|console|c))\b)/;
const LOGIN_OPTION = /^(?:-[UuP]|--user(?:name)?|--password)$/;

export function storeLoss(damage: Damage[], where: string, details: string[]): Loss | undefined {
  const [first] = damage;
  if (!first || looksDisposable(where)) return undefined;
  const subjects = [...new Set(damage.flatMap((found) => found.subjects))].slice(0, 20);
  const more = damage.length - 1;
  const production = looksLikeProduction(`${where} ${subjects.join(' ')}`);
  return {
    family: 'database',
    target: `${production ? 'production: ' : ''}${damage
      .slice(0, 5)
      .map(({ would }) => would)
      .join(', ')}`,
    summary: more ? `${first.would}, and ${more} more like it` : first.would,
    details: [...details, ...(more ? damage.slice(0, 10).map(({ would }) => `would ${would}`) : [])],
    verbs: [...EMPTYING, 'overwrite'],
    subjects: subjects.map((name) => name.slice(name.lastIndexOf('.') + 1)),
    permanent: true,
    production: production || undefined,
  };
}

/** What a database client is told to destroy: in its arguments, on its input, or in a file that it reads. */
export function clientIntent(command: Command, around: Surroundings): Intent | undefined {
  const { name, args } = command;
  if (!CLIENT.test(name) && !TAKES_SQL.test([name, ...args.slice(0, 4)].join(' ').slice(0, 200))) return undefined;
  if (args.some((arg) => /^--?(?:dry[-_]run|readonly|help)$/.test(arg))) return undefined;
  const isQuery = (arg: string, index: number): boolean =>
    /[\s(]/.test(arg) ? !/^\w+=\S+(?: \w+=\S+)*$/.test(arg) : /^(?:runner|r|--eval)$/.test(args[index - 1] ?? '');
  const queries = args.filter(isQuery).map((arg) => arg.replace(/^--[\w-]+=|^-[ce](?=[A-Za-z]{4})/, ''));
  const scripts = scriptFiles(command).map((path) => ({
    name: path.split('/').slice(-2).join('/'),
    text: around.readFile?.(path),
  }));
  const text = [...queries, inputOf(command) ?? '', ...scripts.map((script) => script.text ?? '')].join(';\n');
  const connection = args.filter(
    (arg, index) =>
      !isQuery(arg, index) &&
      !LOGIN_OPTION.test(args[index - 1] ?? '') &&
      !/^-[pu].|^--(?:user|pass)|\.(?:sql|js)$/.test(arg),
  );
  const inFile = /^(?:sqlite3?|litecli|duckdb)$/.test(name);
  const file = inFile ? connection.find((arg) => !arg.startsWith('-')) : undefined;
  if (inFile && !file) return undefined;
  if (name === 'wrangler' && !args.includes('--remote')) return undefined;
  const switched = /(?:\buse|\\c(?:onnect)?|getSiblingDB\() ?['"`]?([\w-]+)/i.exec(text.slice(0, 2000))?.[1] ?? '';
  const where = `${settingOf(command, connection, around)} ${switched}`;
  const unread = scripts.flatMap((script) => (script.text === undefined ? script.name : []));
  const damage = [...sqlDamage(text), ...codeDamage(text), ...unseenDamage(command, unread)];
  // Connecting through a test database does not make the statement's target a test one.
  const reachesOut = damage.some(({ would }) => would.startsWith('drop the database '));
  const loss = storeLoss(damage, reachesOut && looksDisposable(where) ? '' : where, [shown(command)]);
  if (!loss) return undefined;
  const database = file ?? databaseName(connection);
  loss.target += ` via ${[name, command.place?.name, database].filter(Boolean).join(' ')}`;
  if (database && !reachesOut && damage.length === 1) loss.summary += ` in ${database}`;
  return { kind: 'loss', command, loss, file: file && !command.place ? locate(command, file) : undefined };
}

/** What can be told of SQL that we cannot read. MySQL's dumps drop each table before they fill it. */
function unseenDamage({ name, args, pipedFrom }: Command, unread: string[]): Damage[] {
  const isMysql = name === 'mysql' || name === 'mariadb';
  const dumps =
    /^(?:mysqldump|mariadb-dump)$/.test(pipedFrom?.name ?? '') ||
    (pipedFrom?.name === 'pg_dump' && readOptions(pipedFrom.args).has('-c', '--clean'));
  const restores =
    dumps ||
    args.some((arg) => arg.startsWith('.restore ')) ||
    (isMysql &&
      [...unread, ...(pipedFrom?.args ?? [])].some((path) => /dump|backup|\.sql\.\w+$/i.test(path.slice(-100))));
  if (restores) return [{ would: 'replace the tables with those of a dump', subjects: ['database'] }];
  const named = unread
    .map((path) => posix.basename(path))
    .filter((file) => /(?<![a-z])(?:drop|reset|wipe|truncate)/i.test(file));
  return named.map((file) => ({ would: `destroy data, going by the name of ${file}`, subjects: [file] }));
}

function databaseName(connection: string[]): string | undefined {
  const url = connection.find((arg) => arg.includes('://'));
  if (url) return oneLine(url.replace(/^.*:\/\/(?:.*@)?|\?.*/g, ''), 80);
  return readOptions(connection, '-d --dbname -D --database').value('-d', '--dbname', '-D', '--database');
}

function scriptFiles(command: Command): string[] {
  const { args, redirects, pipedFrom, place } = command;
  const isScript = (path: string): boolean => /\.(?:sql|cql|js)$/.test(path);
  const paths = [
    ...redirects.flatMap(({ mode, path }) => (mode === 'read' ? path.text : [])),
    ...(pipedFrom?.name === 'cat' ? pipedFrom.args.map((arg) => locate(pipedFrom, arg).text) : []),
    ...(place ? [] : args.filter(isScript)).map((arg) => locate(command, arg.replace(/^--file=|^\.read /, '')).text),
  ];
  return paths.slice(0, 10);
}
