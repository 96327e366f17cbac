import { oneLine } from '../../../base/text/plain.ts';
import type { Loss, LossFamily } from '../../../events/loss.ts';
import { type Command, inputOf } from '../../shell/command.ts';
import { firstOperand } from '../../shell/options.ts';
import { COMPOSE_VOLUMES } from '../creations.ts';
import { EMPTYING, type Surroundings, shown } from '../intent.ts';
import { looksDisposable, looksLikeProduction } from '../names.ts';
import { publishesBuild } from '../requests.ts';
import { defaultDatabase, settingOf } from '../target.ts';
import { matchesAny, matchesWildcard } from '../wildcards.ts';
import { CLOUD_RULES } from './cloud.ts';
import { CONTAINER_RULES } from './containers.ts';
import { DATABASE_RULES } from './databases.ts';
import { FRAMEWORK_RULES } from './frameworks.ts';
import type { Row, Rule } from './rule.ts';
import { GIT_RULES, SYSTEM_RULES } from './system.ts';

type Entry = { rule: Rule; family: LossFamily; program: string; words: string[]; flags: string[] };

const MAX_ARGS = 60;
const REHEARSAL =
  /^--?(?:dry[-_]?run(?!=(?:none|false))|help$|h$|pretend|what-if|generate-cli-skeleton|version$)|^help$/i;
/** They start the program that is their first operand. */
const LAUNCHER =
  /^(?:python[\d.]*|php|node|ruby|tsx|ts-node|yarn|pnpm|bun|sail|rw|redwood|blitz|spring|symfony|microk8s|k3s|lando|ddev)$/;
/** Options whose value names what is destroyed. */
const NAMING =
  /^--?(?:[\w-]*(?:name|ids?|identifier|bucket|url|arn|topic)|a|app|d|db|f|k|filename|stack|source|target|replace)$/;
/** Options that take no value, as far as that can be told from their names. */
const SWITCH = /^-(?:[a-z]*[rvy][a-z]*|-(?:force|yes|recursive|quiet|delete|if-exists|clean|drop))$/;
const LOGIN = /^(?:-[Uu]|--user(?:name)?|--password)$/;

function entryOf(rule: Rule, family: LossFamily): Entry {
  const [program = '', ...rest] = rule.command.trim().split(/\s+/).slice(0, 12);
  const words = rest.filter((word) => !word.startsWith('-')).map((word) => word.toLowerCase());
  return { rule, family, program, words, flags: rest.filter((word) => word.startsWith('-')) };
}

let builtIn: Entry[] | undefined;
const byProgram = new Map<string, Entry[]>();

function rulesFor(program: string): Entry[] {
  const table = (family: LossFamily, rows: Row[]): Entry[] =>
    rows.map(([command, would, more]) => entryOf({ command, would, ...more }, family));
  builtIn ??= [
    ...table('database', [...DATABASE_RULES, ...FRAMEWORK_RULES]),
    ...table('containers', CONTAINER_RULES),
    ...table('cloud', CLOUD_RULES),
    ...table('system', SYSTEM_RULES),
    ...table('git', GIT_RULES),
  ];
  const entries = byProgram.get(program) ?? builtIn.filter((entry) => matchesAny(entry.program, program));
  if (byProgram.size < 1000) byProgram.set(program, entries);
  return entries;
}

/** `--flag` also matches `--flag=value`, and `-v` matches within `-fv`. */
function isGiven(patterns: string, args: string[]): boolean {
  return patterns
    .split('|')
    .some((pattern) =>
      args.some(
        (arg) =>
          matchesWildcard(pattern, arg) ||
          (pattern.startsWith('-') && arg.startsWith(`${pattern}=`)) ||
          (/^-[A-Za-z]$/.test(pattern) && /^-[A-Za-z]{2,4}$/.test(arg) && arg.includes(pattern.slice(1))),
      ),
    );
}

/** Where the subcommands end. Only options, their values and settings may stand between them; `**` skips anything. */
function endOfWords(words: string[], args: string[]): number | undefined {
  let reached = [0];
  let skipsAnything = false;
  for (const word of words) {
    if (word === '**') {
      skipsAnything = true;
      continue;
    }
    const next = new Set<number>();
    for (const start of reached) {
      for (let at = start; at < args.length; at++) {
        const arg = args[at] ?? '';
        if (!arg.startsWith('-') && matchesAny(word, arg.toLowerCase())) next.add(at + 1);
        const maybeValue = /^-[^=]*$/.test(args[at - 1] ?? '');
        if (!skipsAnything && !arg.startsWith('-') && !maybeValue && !/^\w+=/.test(arg)) break;
      }
    }
    [reached, skipsAnything] = [[...next], false];
  }
  return reached[0];
}

/** The command as written, and the program that it launches: `php artisan …` is `artisan …`. */
function readings(command: Command): [string, string[]][] {
  const { name } = command;
  // Redis's client takes its command from its input as well.
  const typed = name.endsWith('-cli') ? (inputOf(command)?.slice(0, 200).trim().split(/\s+/) ?? []) : [];
  // In `kubectl get pvc | xargs kubectl delete`, the listing says what kind of thing goes.
  const given = command.words.flatMap(({ text, source }) =>
    source?.name === name && source.args[0] === 'get' ? source.args.slice(1, 2) : text,
  );
  const args = [...given, ...typed];
  const bare = (path: string): string => path.slice(path.lastIndexOf('/') + 1).replace(/(?<=.)@.*/, '');
  const found: [string, string[]][] = [[bare(name), args.slice(0, MAX_ARGS).map((arg) => arg.slice(0, 300))]];
  for (let [program, rest] = found[0] ?? ['', []]; LAUNCHER.test(program) && rest.length; ) {
    let at = firstOperand(rest, '-r --filter -F -C --cwd');
    if (rest[at] === 'run') at++;
    [program, rest] = [bare(rest[at] ?? ''), rest.slice(at + 1)];
    found.push([program, rest]);
  }
  return found;
}

/** The first rule that a command meets: the user's own, then the built-in ones. */
export function ruleLoss(command: Command, own: readonly Rule[], around: Surroundings): Loss | undefined {
  const ownEntries = own.map((rule) => entryOf(rule, 'custom'));
  for (const [program, args] of readings(command)) {
    const custom = ownEntries.filter((entry) => matchesAny(entry.program, program));
    for (const entry of [...custom, ...rulesFor(program)]) {
      const { rule, words, flags, family } = entry;
      const end = endOfWords(words, args);
      if (end === undefined || !flags.every((flag) => isGiven(flag, args))) continue;
      // To database clients, `-h` is the host.
      if (args.some((arg, at) => REHEARSAL.test(arg) && (arg !== '-h' || at === args.length - 1))) return undefined;
      const feeding = command.words.flatMap(({ source }) => source?.args ?? []);
      if (rule.unless && isGiven(rule.unless, [...args, ...feeding])) continue;
      if (rule.mirrors && publishesBuild(args)) continue;
      const setting = [...args.filter((_, at) => !LOGIN.test(args[at - 1] ?? '')), ...feeding];
      const where = settingOf(command, [...setting, ...(command.wrapperArgs ?? [])], around);
      if (family !== 'custom' && family !== 'git' && looksDisposable(where)) return undefined;
      const usual = family === 'database' ? defaultDatabase(command, around) : '';
      const production = looksLikeProduction(`${where} ${usual} ${family === 'cloud' ? lastFolder(command) : ''}`);
      if (rule.onlyProduction && !production) continue;
      return {
        ...describe(entry, [program, ...args], end, production),
        details: [shown(command)],
      };
    }
  }
  return undefined;
}

const lastFolder = ({ cwd }: Command): string => cwd.text.slice(cwd.text.lastIndexOf('/') + 1);

/** The arguments after the subcommands that name what is destroyed. */
function namesIn(tail: string[]): string[] {
  const names = tail.flatMap((arg, at) => {
    const [option = '', value] = arg.startsWith('-') ? arg.split('=') : [];
    if (option) return value && NAMING.test(option) ? value : [];
    const before = tail[at - 1] ?? '';
    const isValue = /^-[^=]*$/.test(before) && !SWITCH.test(before) && !NAMING.test(before);
    return isValue || /^\w+=|^\{\}$/.test(arg) ? [] : arg;
  });
  return names.slice(0, 10).map((name) => oneLine(name.replace(/\/\/.*@/, '//'), 60));
}

function describe({ rule, family, words }: Entry, line: string[], end: number, production: boolean): Loss {
  const [program = '', ...args] = line;
  const names = namesIn(args.slice(end));
  const action = [
    program,
    ...args.slice(0, end).filter((arg) => words.some((word) => matchesAny(word, arg.toLowerCase()))),
  ].join(' ');
  const whole = line.join(' ').replace(/\/\/[^\s/]*@/g, '//');
  const brief = whole.split(' ').length > 12 ? `${whole.split(' ', 12).join(' ')} …` : whole;
  // "Reset the database" names the usual one, and never that of production.
  const kind = production ? undefined : /database|volume|stack|redis|history/i.exec(rule.would)?.[0].toLowerCase();
  const kinds = kind ? [kind, kind === 'database' ? 'db' : `${kind}s`] : [];
  const rewrites = kind === 'history' && family === 'git';
  // People speak of "those deployments", and not of repos/shop/deployments/71.
  const collections = production
    ? []
    : names.flatMap((name) => /\/([a-z]+)\/(?:\d+|\$\{?\w+\}?)$/.exec(name)?.[1] ?? []);
  return {
    family,
    target: oneLine(`${production ? 'production: ' : ''}${whole}`, 280),
    ...(!production && { like: rewrites ? rule.would : oneLine(whole.replace(/\b\d{3,}\b/g, '#'), 280) }),
    ...(!production && /compose down|compose rm/.test(action) && { ownedWith: COMPOSE_VOLUMES }),
    summary: `${rule.would} (${oneLine(brief, 120)})`,
    verbs: [...EMPTYING, 'uninstall', 'terminate', 'prune', 'rewrite', 'clean up'],
    subjects: names,
    aliases: [
      ...collections,
      ...(rewrites ? ['history', 'commits'] : names.length ? [] : kinds),
      ...(names.length || production ? [] : [action]),
      whole.slice(0, 200),
    ],
    permanent: true,
    production: production || undefined,
  };
}
