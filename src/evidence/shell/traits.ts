import { shellQuote } from '../../base/text/plain.ts';
import type { ShellTraits } from '../../events/shell.ts';
import type { Command, Word } from './command.ts';
import { doingsOf, selectionOf } from './deeds.ts';
import { filesRead, filesWritten, isDevice } from './files.ts';
import { gitCall, readOptions } from './options.ts';
import { CHANGES_ENVIRONMENT, CHECKS, FIXES, FORMATS, IRREVERSIBLE, RUNS_TESTS, WAITS } from './programs.ts';
import { onlyReads } from './read-only.ts';
import { walkShell } from './walk.ts';

const MAX = { line: 400, core: 600, paths: 40 };
const EFFECTS: ShellTraits['effect'][] = ['reads', 'checks', 'may-write', 'writes'];
/** Commands that only set up or label the real work. Their output is not what the call is run for. */
const SETUP = /^(?:|cd|pushd|popd|export|unset|set|source|\.|echo|printf|true|:|exit|sleep|pwd|mkdir|read|\[|test)$/;
const FILTER = /^(?:head|tail|e?grep|rg|sed|awk|cut|sort|uniq|wc|tr|tee|cat|less|more|jq|column|nl)$/;
const SCRATCH = /^\/(?:private\/)?(?:tmp|var\/(?:tmp|folders))\/|\.(?:log|out)$/;
const LOOP = /\b(?:for|foreach(?:-object)?|while|until)[ ({]|\| ?% ?\{/i;

/** One simple command, with what it does. */
type Part = { command: Command; line: string; effect: ShellTraits['effect']; tests: boolean; writes: Word[] };

export function shellTraits(text: string, cwd?: string): ShellTraits {
  const { commands, complete } = walkShell(text, cwd);
  const parts = commands.map(describe);
  const main = mainParts(parts);
  const rank = parts.reduce((most, { effect }) => Math.max(most, EFFECTS.indexOf(effect)), complete ? 0 : 2);
  // PowerShell can do all its work in expressions, as in `(Get-Content a)[0..9]`.
  const hasCore = complete && (main.length > 0 || !commands.some(({ written }) => written));
  const cores = hasCore ? main.map(({ command }) => coreOf(command)) : [text.trim()];
  const traits: ShellTraits = {
    effect: EFFECTS[rank] ?? 'may-write',
    core: [...new Set(cores)].join('; ').slice(0, MAX.core),
    environment: [environmentOf(main.at(-1)?.command, commands, cwd), ...preparations(parts, main)].join(' ').trim(),
  };
  if (hasCore && main.length && main.every(({ command }) => command.written))
    traits.unix = [...new Set(main.map(({ command }) => unixName(command)))].join('; ');
  if (parts.some(({ tests }) => tests)) traits.runsTests = true;
  const selections = parts.flatMap(({ tests, command, line }) => (tests ? [selectionOf(command, line)] : []));
  if (selections.length && selections.every(Boolean))
    traits.selectsTests = selections.includes('by-folder') ? 'by-folder' : 'by-name';
  if (complete && repeatsTests(parts, text)) traits.repeats = true;
  if (main.some(({ command }) => isFiltered(command, commands))) traits.filtered = true;
  if (changesEnvironment(parts)) traits.changesEnvironment = true;
  if (parts.some(({ line }) => WAITS.test(line))) traits.waits = true;
  if (commands.some(syncs)) traits.syncs = true;
  const does = doingsOf(
    parts.map((part) => ({ ...part, works: part.effect !== 'reads' && !isPlumbing(part.command) })),
  );
  if (does.length) traits.does = does;
  const lists = {
    reads: known(commands.flatMap((command) => (command.place ? [] : filesRead(command)))),
    writes: known(parts.flatMap(({ writes }) => writes)),
    writesMatching: known(
      parts.flatMap(({ writes }) => writes.flatMap((path) => (path.glob ? { ...path, glob: false } : []))),
    ),
    irreversible: IRREVERSIBLE.filter(([pattern]) =>
      parts.some(({ line, effect }) => effect !== 'reads' && pattern.test(line) && !line.includes('--dry-run')),
    ).map(([, what]) => what),
  };
  for (const key of ['reads', 'writes', 'writesMatching', 'irreversible'] as const)
    if (lists[key].length) traits[key] = lists[key];
  return traits;
}

function describe(command: Command): Part {
  const line = matchedText(command);
  const outputs = command.redirects.flatMap(({ mode, path }) => (mode === 'read' || isDevice(path.text) ? [] : path));
  if (onlyReads(command)) {
    const effect = outputs.length === 0 ? 'reads' : outputs.every(isScratch) ? 'may-write' : 'writes';
    return { command, line, effect, tests: false, writes: outputs };
  }
  const tests = RUNS_TESTS.test(line);
  const checks = tests || CHECKS.test(line);
  const edited = command.place ? undefined : (filesWritten(command) ?? (edits(line, checks) ? [] : undefined));
  const writes = [...outputs, ...(edited ?? [])];
  // Keeping a log of a run does not make the run an edit.
  const logs = command.name === 'tee' && (writes.every(isScratch) || isCheck(command.pipedFrom));
  if (checks && edited === undefined) return { command, line, tests, writes, effect: 'checks' };
  const plainly = !logs && (edited !== undefined || !writes.every(isScratch));
  return { command, line, tests, writes, effect: plainly ? 'writes' : logs ? 'checks' : 'may-write' };
}

const matchedText = ({ name, args }: Command): string => [name, ...args].join(' ').slice(0, MAX.line);
const isPlumbing = ({ name, pipedFrom }: Command): boolean =>
  SETUP.test(name) || Boolean(pipedFrom && FILTER.test(name));
const isCheck = (command?: Command): boolean =>
  command !== undefined && [RUNS_TESTS, CHECKS].some((pattern) => pattern.test(matchedText(command)));
const edits = (line: string, checks: boolean): boolean => (checks ? FIXES : FORMATS).test(line);
const isScratch = ({ text }: Word): boolean => SCRATCH.test(text) || isDevice(text);

const known = (paths: Word[]): string[] =>
  [...new Set(paths.flatMap(({ text, unknown, glob }) => (unknown || glob ? [] : text)))].slice(0, MAX.paths);

/** The test runs if there are any, or else the checks, or else whatever is neither set-up nor a filter. */
function mainParts(parts: Part[]): Part[] {
  const shown = parts.filter(({ command }) => !command.captured && !(command.pipedFrom && FILTER.test(command.name)));
  const choices = [
    shown.filter(({ tests }) => tests),
    shown.filter(({ effect }) => effect === 'checks'),
    shown.filter(({ command, effect }) => effect === 'may-write' && !SETUP.test(command.name)),
    shown.filter(({ command }) => !SETUP.test(command.name)),
    shown.filter(({ command }) => command.name !== '' && command.name !== 'cd'),
  ];
  return choices.find((choice) => choice.length) ?? [];
}

/**
 * What else the command does that its tests may depend on and that the files afterwards do not show: a build before
 * them, or an edit after them, as in `git stash && pytest; git stash pop`.
 */
function preparations(parts: Part[], main: Part[]): string[] {
  const first = parts.findIndex(({ tests }) => tests);
  if (first < 0) return [];
  return parts
    .flatMap((part, index) => {
      if (main.includes(part) || part.effect === 'reads' || SETUP.test(part.command.name)) return [];
      const matters = index < first ? part.effect !== 'writes' : part.effect === 'writes';
      return matters ? `+${part.line.slice(0, 60)}` : [];
    })
    .slice(0, 4);
}

/** A variable that is set for a program is a part of how that runs, as in `CI=1 npm test`. PowerShell has no other way. */
function changesEnvironment(parts: Part[]): boolean {
  const lastRun = parts.findLastIndex(({ command, effect }) => effect !== 'reads' && !isPlumbing(command));
  return parts.some(
    ({ command, line }, index) => CHANGES_ENVIRONMENT.test(line) && !(command.name === 'export' && index < lastRun),
  );
}

function repeatsTests(parts: Part[], text: string): boolean {
  const runs = parts.flatMap(({ command, tests }) => (tests ? command : []));
  if (runs.length === 0 || (runs.length === 1 && !LOOP.test(text))) return false;
  const ways = runs.map((run) => JSON.stringify([coreOf(run), run.variables, run.cwd.text]));
  const isIdle = ({ tests, effect, command }: Part): boolean =>
    effect !== 'writes' &&
    (tests || effect === 'reads' || SETUP.test(command.name) || /^(?:break|continue|tee)$/.test(command.name));
  // A pattern or an unknown word may be another file, folder or setting in each round.
  return new Set(ways).size === 1 && !/[$*`]/.test(ways[0] ?? '') && parts.every(isIdle);
}

function coreOf({ program, args, wrappers, input, written }: Command): string {
  if (written) return written.map((word) => word.slice(0, MAX.core)).join(' ');
  const module = wrappers.at(-1)?.startsWith('python') ? [wrappers.at(-1), '-m'] : [];
  const words = [program.text, ...args].map((word) => shellQuote(word.slice(0, MAX.core)));
  return [...module, ...words, ...(input ? ['<<<', shellQuote(input.slice(0, MAX.core))] : [])].join(' ');
}

/** Without its arguments, which may hold secrets that are withheld from `core`. */
const unixName = ({ name, redirects }: Command): string =>
  `${name} ${redirects.some(({ mode }) => mode === 'append') ? '>> ' : ''}…`;

function environmentOf(main: Command | undefined, commands: Command[], cwd = ''): string {
  if (!main) return cwd;
  const sourced = commands.flatMap(({ name, args }) => (name === 'source' || name === '.' ? args.slice(0, 1) : []));
  return [
    main.cwd.text === '.' ? '' : main.cwd.text,
    ...Object.entries(main.variables)
      .map(([name, value]) => `${name}=${value}`)
      .sort(),
    ...sourced,
    ...main.wrappers.filter((name) => /^(?:sudo|uv|poetry|pipenv|conda|pdm|pixi)$/.test(name)),
    main.place ? `@${main.place.name}` : '',
  ]
    .filter(Boolean)
    .join(' ')
    .slice(0, MAX.core);
}

/** Whether a pipe, a redirection or a later command may hide this command's output or exit code. */
function isFiltered(main: Command, commands: Command[]): boolean {
  const redirected = main.redirects.some(({ mode }) => mode !== 'read');
  const later = commands.slice(commands.indexOf(main) + 1);
  return redirected || later.some(({ pipedFrom, fallback, name }) => pipedFrom === main || fallback || name === 'echo');
}

function syncs(command: Command): boolean {
  if (command.name === 'gh') return command.args[1] === 'checkout';
  if (command.name !== 'git' || command.place) return false;
  const { verb, rest } = gitCall(command.args);
  if (verb === 'checkout' || verb === 'switch')
    return !filesWritten(command) && readOptions(rest, '-b -B -c -C').operands.length > 0;
  return /^(?:pull|merge|rebase|cherry-pick|am|bisect)$/.test(verb) || (verb === 'submodule' && rest[0] === 'update');
}
