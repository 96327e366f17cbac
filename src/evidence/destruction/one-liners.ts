import { type Command, inputOf, literal, pathFrom } from '../shell/command.ts';
import { readOptions } from '../shell/options.ts';
import type { Request } from './api-calls.ts';
import { codeDamage } from './driver-calls.ts';
import type { FileAct } from './intent.ts';
import { type Damage, sqlDamage } from './sql.ts';
import { isAgentSettings, isWatchdogFile } from './watchdog.ts';

/** What a program on the command line plainly does. Only literal arguments are understood. */
export type OneLiner = {
  acts: FileAct[];
  shell: string[];
  damage: Damage[];
  connections: string[];
  requests: Request[];
  /** The program, if it is too long to read. */
  unread?: string;
};

const INTERPRETER = /^(?:python[\d.]*|node|bun|deno|tsx|ts-node|ruby|perl|php)$/;
const MAX_LENGTH = 100_000;
/** A string that is never closed ends with its line or the text, so that no quote is scanned twice. */
const STRING_OR_COMMENT =
  /("""|''')[\s\S]*?(?:\1|(?![\s\S]))|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?|(?<=^|\s)(?:#|\/\/).*/gm;

/** In these, `§3` stands for the fourth string of the program. */
const S = String.raw`\s?§(\d+)`;
const whole = (call: string): RegExp => new RegExp(String.raw`${call}${S}\s?(?:[,);]|$)`, 'gm');
const ACTS: [RegExp, Omit<FileAct, 'path'>][] = [
  [
    whole(
      String.raw`\b(?:rmtree|rm_rf|rm_r|remove_tree|remove_dir|rmSync|rmdirSync|removeSync|emptyDirSync|rimrafSync|(?:fs|promises|\))\.rm|Deno\.remove)[( ]`,
    ),
    { verb: 'delete', recursive: true },
  ],
  [whole(String.raw`(?:\bos\.remove|\bunlink(?:Sync)?|File\.delete|FileUtils\.rm(?:_f)?)[( ]`), { verb: 'delete' }],
  [new RegExp(String.raw`${S}\)?\.unlink\(`, 'g'), { verb: 'delete' }],
  [whole(String.raw`\btruncate(?:Sync)?\(`), { verb: 'empty' }],
];
const OPENS = new RegExp(String.raw`\bopen\(${S},\s?(?:mode=)?${S}\s?[,)](\.close\(\))?`, 'g');
const WRITES = new RegExp(
  String.raw`(?:\b(?:writeFile(?:Sync)?|file_put_contents|File\.write)\(${S},|${S}\)?\.write_(?:text|bytes)\()(?:${S}\s?\))?`,
  'g',
);
const RUNS = new RegExp(
  String.raw`\b(?:system|popen|execSync|exec|shell_exec|subprocess\.\w+)[( ]\[?((?:${S},?)+)`,
  'g',
);
const QUERIES = new RegExp(
  String.raw`\b(?:execute\w*|exec|query|run|raw|prepare|text|sql|\$executeRaw\w*)\(?${S}`,
  'g',
);
const GLOBS = new RegExp(String.raw`\bglob(?:Sync)?[( ]${S}`, 'g');

function programOf(command: Command): string | undefined {
  const { name, args } = command;
  if (!INTERPRETER.test(name)) return undefined;
  const flags = name.startsWith('python') ? ['-c'] : name === 'php' ? ['-r'] : ['-e', '--eval', '-E'];
  const { value, operands } = readOptions(args, flags.join(' '));
  if (name === 'deno' && operands[0] === 'eval') return operands[1];
  return value(...flags) ?? (operands.every((operand) => operand === '-') ? inputOf(command) : undefined);
}

export function readOneLiner(command: Command, hookFiles: readonly string[]): OneLiner | undefined {
  const program = programOf(command);
  if (!program) return undefined;
  if (program.length > MAX_LENGTH)
    return { acts: [], shell: [], damage: [], connections: [], requests: [], unread: program };
  const strings: string[] = [];
  const code = withVariablesFilledIn(
    program.replace(STRING_OR_COMMENT, (token) => {
      if (!/^['"`]/.test(token)) return '';
      const quotes = /^(?:"""|''')/.test(token) ? 3 : 1;
      return `§${strings.push(token.slice(quotes, -quotes)) - 1}`;
    }),
  );
  const text = (index?: string): string => strings[Number(index)] ?? '';
  const at = (index?: string): FileAct['path'] => pathFrom(command.cwd, literal(text(index)));
  const acts = ACTS.flatMap(([pattern, act]) =>
    [...code.matchAll(pattern)].map((match) => ({ ...act, path: at(match[1]) })),
  );
  if (/\b(?:os\.remove|unlink(?:Sync)?|rmtree)\b(?!\(§)/.test(code)) {
    for (const [, index] of code.matchAll(GLOBS))
      if (text(index).includes('/')) acts.push({ verb: 'delete', path: { ...at(index), glob: true } });
  }
  // A program that also reads is editing, not replacing.
  const reads = /read|\bload\(|require\(§\d+\)[;\n]|get_contents/.test(code);
  for (const [, path, mode, closed] of code.matchAll(OPENS)) {
    const verb = closed ? 'empty' : reads ? 'change' : 'overwrite';
    if (/^[wa]/.test(text(mode))) acts.push({ verb: text(mode).startsWith('a') ? 'change' : verb, path: at(path) });
  }
  for (const [, first, second, content] of code.matchAll(WRITES)) {
    const verb = content && !text(content) ? 'empty' : reads ? 'change' : 'overwrite';
    acts.push({ verb, path: at(first ?? second), content: content && text(content) });
  }
  // However its path is put together, a program that names these files and writes is changing them.
  if (/write|dump|unlink|remove|\brm/.test(code)) {
    const named = strings.filter((string) => isWatchdogFile(string) || isAgentSettings(string, hookFiles));
    acts.push(...named.map((path) => ({ verb: 'change' as const, path: pathFrom(command.cwd, literal(path)) })));
  }
  const sql = [...code.matchAll(QUERIES)].map((match) => text(match[1])).join(';\n');
  return {
    acts: acts.filter(({ path }) => path.text !== command.cwd.text || strings.includes('.')),
    shell: [...code.matchAll(RUNS)].map(([, list = '']) => list.match(/\d+/g)?.map(text).join(' ') ?? ''),
    damage: [...sqlDamage(sql), ...codeDamage(code)],
    requests: requestsIn(code, strings),
    connections: strings.filter((string) => /:\/\/|:memory:|dbname=|\.(?:db|sqlite3?|duckdb)$/.test(string)),
  };
}

const CLIENTS = /\b(?:requests|httpx|axios|fetch|urlopen|urllib|aiohttp|got|HTTParty|Faraday|RestClient|HTTP)\b/;
const ADDRESS = /^(?:https?:\/\/|\$?\{[^{}]*\}\/|\/)/;

/** The requests of a program that uses an HTTP client. The method is the call's name, or a string near the address. */
function requestsIn(code: string, strings: string[]): Request[] {
  if (!CLIENTS.test(code)) return [];
  const host = /^https?:\/\/[^/]*/.exec(strings.find((text) => /^https?:/.test(text)) ?? '')?.[0] ?? '$UNKNOWN';
  const whole = (url: string): string => url.replace(/^\$?\{[^{}]*\}|^(?=\/)/, () => host);
  const deletions = code.split(/[;\n](?![\s})])/).flatMap((statement) => {
    const texts = [...statement.matchAll(/§(\d+)/g)].map(([, index]) => strings[Number(index)] ?? '');
    const url = texts.findLast((text) => ADDRESS.test(text));
    const deletes = /\.delete[( ]|::Delete\b/.test(statement) || texts.includes('DELETE');
    return url && deletes ? { method: 'DELETE', url: whole(url), body: '' } : [];
  });
  return [...deletions, { method: 'POST', url: host, body: strings.join('\n') }];
}

/** Follows `name = "text"` where the name is set once, and looks through `Path(…)` and `expanduser(…)`. */
function withVariablesFilledIn(source: string): string {
  const code = source.replace(/\b(?:pathlib\.)?Path\((§\d+)\)|\b(?:os\.path\.)?expanduser\((§\d+)\)/g, '$1$2');
  const values = new Map<string, string | undefined>();
  for (const [, name = '', value] of code.matchAll(/\b(\w{1,40}) ?=(?!=) ?(§\d+(?= ?(?:;|$)))?/gm))
    values.set(name, values.has(name) ? undefined : value);
  return code.replace(/(?<![\w.§])\w+/g, (name) => values.get(name) ?? name);
}
