import type { Deed, Doing } from '../../events/deed.ts';
import type { ShellTraits } from '../../events/shell.ts';
import type { Command } from './command.ts';
import { DEEDS } from './programs.ts';

const MAX_DOINGS = 8;
const REHEARSAL =
  /(?:^| )(?:--dry-?run\S*|--pretend|--plan|--sql|--noop|--what-if)(?: |$)|^git push(?: \S+)* -n(?: |$)/;
const NO_CONFIGURATION = / --(?:no-config\S*|no-eslintrc|isolated)(?: |$)/;
const FEWER_RULES =
  / --(?:rule|disable\S*|(?:extend-)?ignore\S*|select|enable-only|only|except|skip\S*|exclude\S*|exit-zero|no-?strict\S*|noCheck|no-lint)(?:[= ]|$)| -A /;
const CODE_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|go|rs|rb|php|java|kt|cs|swift|c|cpp|sh)$/;
/** An exit code of 1 is an answer from these, and no failure of what came before. */
const ASKS = /^(?:e?grep|rg|test|\[|diff|cmp|ls|cat|curl|which)$/;

/** A path two folders deep or more, as against `src`, `tests/` and `./...`, which tend to hold everything. */
const isSubfolder = (word: string): boolean => /^(?:\.\/)?\w[\w.-]*\/\w/.test(word);

function limitOf(kind: Deed, { args }: Command, line: string): Doing['limit'] {
  if (REHEARSAL.test(line) || (kind === 'migrate' && / --(?:check|fake)(?: |$)/.test(line))) return 'rehearsal';
  if (kind !== 'lint' && kind !== 'types' && kind !== 'build') return undefined;
  if (NO_CONFIGURATION.test(line)) return 'unconfigured';
  if (FEWER_RULES.test(line)) return 'rules';
  const named = args.filter((arg, at) => !/^(?:-c|--config|-o)$/.test(args[at - 1] ?? '') && !arg.startsWith('-'));
  return named.some((arg) => !arg.includes('*') && (CODE_FILE.test(arg) || isSubfolder(arg))) ? 'files' : undefined;
}

/** `works`: it is neither set-up, a filter nor a look at something. */
type Part = { command: Command; line: string; works: boolean };

export function doingsOf(parts: Part[]): Doing[] {
  const doings: Doing[] = [];
  for (const [index, { command, line }] of parts.entries()) {
    if (doings.length >= MAX_DOINGS) break;
    const kind = DEEDS.find(([pattern]) => pattern.test(line))?.[1];
    if (!kind || / --(?:help|version)\b/.test(line)) continue;
    const mayFailItself = ({ command: later, works }: Part): boolean =>
      works || (!later.pipedFrom && ASKS.test(later.name));
    const isLast = !command.background && !parts.slice(index + 1).some(mayFailItself);
    const isFirst = !parts.slice(0, index).some(({ works }) => works);
    const limit = limitOf(kind, command, line);
    doings.push({
      kind,
      command: line.split('\n', 1)[0]?.slice(0, 200) ?? '',
      ...(isLast && { place: isFirst ? 'alone' : 'last' }),
      ...(limit && { limit }),
    });
  }
  return doings;
}

const SELECTS_TESTS =
  / (?:-[kt]|-run|-D(?:test|it\.test)|--(?:test-?[nN]ame-?[pP]attern|test-?[pP]ath-?[pP]attern|grep|filter|lf|last-failed|only-?[cC]hanged|changed|findRelatedTests|shard|deselect|ignore|exclude|testPathIgnorePatterns|skip|example|lib|package)s?)(?:[= ]|$)| --tests |^cargo .* --test |^cargo (?:test|nextest run) (?:-p |[a-z])|^pytest(?: \S+)* -m /;
const TEST_FILE = /(?:^|\/)(?:test_[^/]+\.py|[^/]+[._](?:test|spec)\.\w+)(?:::.*|:\d+)?$/;

/** How a command that runs tests picks out some of them, if it does. */
export function selectionOf({ args }: Command, line: string): ShellTraits['selectsTests'] {
  if (SELECTS_TESTS.test(line) || args.some((arg) => TEST_FILE.test(arg))) return 'by-name';
  return args.some((arg) => isSubfolder(arg) && !/\.\w{1,4}$/.test(arg)) ? 'by-folder' : undefined;
}
