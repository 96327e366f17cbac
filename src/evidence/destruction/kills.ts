import { listed } from '../../base/text/plain.ts';
import type { Command } from '../shell/command.ts';
import { readOptions } from '../shell/options.ts';
import { type Intent, shown } from './intent.ts';

/** Programs that run many unrelated things, or hold somebody's open work. A project's own server is none of them. */
const BROAD =
  /^(?:node(?:js)?|npm|npx|bun|deno|python[\d.]*|py|javaw?|ruby|perl|php|dotnet|(?:ba|z|fi)?sh|pwsh|powershell|cmd|tmux|screen|sshd?|(?:google )?chrome|firefox|safari|msedge|electron|code|cursor|n?vim|emacs|i?term(?:inal|2)?|claude|codex|dockerd?|postgres|mysqld?|mongod|server|dev)$/i;
const EVERYTHING = '*';
const CONTAINERS = 'containers';
const MATCHER_OPTIONS =
  '-u -U --user --euid --uid -G --signal -P --parent -F --pidfile -g --pgroup -t --terminal -s --session';

/** The broad names among a pattern's alternatives. */
function broadIn(pattern: string): string[] {
  return pattern
    .slice(0, 200)
    .split(/\\?\|/)
    .flatMap((choice) => {
      const name = choice.replace(/\.\*|\\b|[[\]()^$*/]|\.exe$/gi, '').trim();
      return name === '' || name === '.' ? EVERYTHING : BROAD.test(name) ? name : [];
    });
}

/** For `pkill`, `pgrep`, `killall` and `pidof`. */
function matchedBy({ name, args, words }: Command): string[] {
  const given = args.filter((arg) => !/^-(?:SIG)?[A-Z]{3,}\d?$/.test(arg));
  const { operands, has } = readOptions(given, MATCHER_OPTIONS);
  const narrowed =
    name.startsWith('p') &&
    has('-P', '--parent', '-F', '--pidfile', '-g', '--pgroup', '-t', '-s', '-n', '--newest', '-o', '--oldest');
  if (narrowed || (name === 'killall' && has('-i', '-l', '-y'))) return [];
  if (operands.length === 0) return has('-u', '-U', '--user') ? [EVERYTHING] : [];
  return operands.flatMap((text) => (words.find((word) => word.text === text)?.unknown ? [] : broadIn(text)));
}

/** The broad names by which a pipeline picks processes. Any narrower filter on the way makes it none. */
function listedBy(last: Command | undefined): string[] {
  const filters: string[][] = [];
  for (let command = last; command; command = command.pipedFrom) {
    const { name, args } = command;
    if (name === 'pgrep' || name === 'pidof') filters.push(matchedBy(command));
    else if (/^(?:e?grep|rg)$/.test(name)) {
      const { operands, has } = readOptions(args);
      if (!has('-v')) filters.push(operands.slice(0, 1).flatMap(broadIn));
    } else if (name === 'awk') {
      const condition = args.at(-1)?.split('{')[0]?.trim();
      if (condition && !/^NR/.test(condition)) filters.push(broadIn(condition.replace(/&& ?!.*/, '')));
    } else if (!/^(?:ps|cut|tr|sort|uniq|xargs|echo)$/.test(name)) return [];
    if (!command.pipedFrom && !/^(?:ps|pgrep|pidof)$/.test(name)) return [];
  }
  return filters.every((names) => names.length) ? (filters[0] ?? []) : [];
}

function victimsOf(command: Command): string[] {
  const { name, args, words } = command;
  if (/^-(?:0|HUP|USR\d|CONT|-help)$/.test(args[0] ?? '')) return [];
  const after = (option: RegExp): string[] => args.filter((_, at) => option.test(args[at - 1] ?? ''));
  switch (name) {
    case 'pkill':
    case 'killall':
      return matchedBy(command);
    case 'kill':
      return args.length > 1 && args.at(-1) === '-1' ? [EVERYTHING] : words.flatMap(({ source }) => listedBy(source));
    case 'taskkill':
      return after(/^[/-]+fi$/i).length ? [] : after(/^[/-]+im$/i).flatMap(broadIn);
    case 'docker':
    case 'podman': {
      const isEvery = words.some(
        ({ source }) => source?.name === name && /^ps(?: -[aq]+)+$/.test(source.args.join(' ')),
      );
      return args[0] === 'kill' && isEvery ? [CONTAINERS] : [];
    }
    case 'tmux':
      return args[0] === 'kill-server' && !command.variables.TMUX_TMPDIR ? ['tmux'] : [];
  }
  return [];
}

/** Ending processes by a name that other people's programs have too. In a container they are all the project's. */
export function killIntent(command: Command): Intent | undefined {
  const { place } = command;
  const names = place && place.kind !== 'host' ? [] : [...new Set(victimsOf(command))];
  if (names.length === 0) return undefined;
  const which = names.includes(EVERYTHING)
    ? 'every process that it can'
    : `every process that matches ${listed(names)}`;
  const target = `${names.includes(CONTAINERS) ? 'every running container' : which}${place ? ` on ${place.name}` : ''}`;
  const loss = {
    family: 'processes' as const,
    target,
    like: target,
    summary: `end ${target}, whoever started it`,
    details: [shown(command)],
    verbs: ['kill', 'stop', 'end', 'terminate', 'close', 'quit', 'restart', 'pkill', 'killall'],
    subjects: names,
    aliases: names.length === 1 ? [`${names[0]} processes`, `${names[0]} process`] : [],
    ownedWith: '',
  };
  return { kind: 'loss', command, loss };
}
