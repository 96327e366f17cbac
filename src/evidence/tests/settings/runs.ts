import { RecentTexts } from '../../../base/text/recent.ts';
import { RUNS_TESTS } from '../../shell/programs.ts';
import { walkShell } from '../../shell/walk.ts';
import type { Entry } from './entries.ts';

/** A command in a script, Makefile or CI file that runs tests. */
export type TestRun = {
  path: string;
  line: number;
  text: string;
  /** The job, target or script that it belongs to. */
  owner: string;
  runner: string;
  args: string[];
  /** What keeps its failure from failing the whole. */
  toleratedBy?: string;
  /** What keeps it from running at all. */
  disabledBy?: string;
  /** What runs it again when it fails. */
  retriedBy?: string;
  /** The condition that keeps it from running on one system. */
  limitedBy?: string;
};

type Script = Pick<TestRun, 'line' | 'owner' | 'toleratedBy' | 'disabledBy' | 'retriedBy' | 'limitedBy'> & {
  text: string;
  isNamedTest?: boolean;
};

const COMMAND_KEY = /^(?:run|script|commands?|cmds?|test_script|bash|pwsh|\w*[sS]cripts?|test|cmd)$/;
const OPTIONS_KEY = /^(?:addopts|PYTEST_ADDOPTS)$/;
const NAMES_TESTS = /(?:^|[^a-z])(?:tests?|e2e|specs?|pytest|jest|vitest)(?![a-z])/i;
const NAMES_CHORE =
  /upload|report|publish|artifact|cache|install|set ?up|download|comment|summary|result|clean|lint|notify|log|prepare|build/i;
const TOLERANT_KEY = /^(?:continue-on-error|continueOnError|allow_failures?|soft_fail|ignore_error|ignore_outcome)$/;
const RETRY_KEY = /^(?:max_attempts|attempt_limit|retry|retryCountOnTaskFailure)$/;
/** Commands that run the tests among other things, and a project's own script with a `test` task. */
const ALSO_RUNS_TESTS =
  /^(?:gradlew?|mvnw?)(?=(?: \S+){0,12} (?:build|install|package)(?: |$))|^\S+\.(?:sh|py|ps1) tests?(?= |$)/;
const LEAVES_TESTS_OUT = /-DskipTests(?!=false)|-Dmaven\.test\.skip(?!=false)|-x test\b/;

/** `cmd || true`, and every other ending that does not hand the failure on. */
function toleranceIn(line: string, rest: string): string | undefined {
  const fallback = /\|\|\s*(?:true|:|echo|printf|exit 0|\/bin\/true)(?![\w=])[^\n]{0,60}|;\s*(?:true|exit 0)\s*$/.exec(
    line,
  )?.[0];
  if (fallback)
    return /exit [1-9$]|\bfalse\b|GITHUB_(?:ENV|OUTPUT)/.test(line.slice(line.indexOf(fallback)))
      ? undefined
      : fallback.trim();
  const keepsStatus = /\|\||^\s*if\b/.test(line);
  return keepsStatus &&
    !/\b(?:exit|return) +["$1-9]|\bfalse\b|\|\|\s*(?:die|fail|exit)|GITHUB_(?:ENV|OUTPUT)/.test(line + rest) &&
    !/^\s*(?:\[|test )/.test(line)
    ? line.slice(Math.max(0, line.indexOf('||'))).trim()
    : undefined;
}

type TestCommand = Pick<TestRun, 'runner' | 'args' | 'disabledBy'>;

/** Nearly every line is the same on both sides of a change, and in the next change to that file. */
const knownLines = new RecentTexts<TestCommand[]>(400_000);

function testCommandsIn(line: string): TestCommand[] {
  // One line of a longer construct has to parse on its own.
  const shell = line
    .replace(/\$\{\{[^}]{0,200}\}\}|\{posargs[^}]{0,80}\}/g, '$X')
    .replace(/^\s*(?:if !?|then|else|do) |; *(?:then|do|fi|done)\s*$|(?:\|\||&&) *[{(]\s*$/g, '');
  return walkShell(shell).commands.flatMap(({ name, args }) => {
    const words = [name, ...args];
    const command = words.join(' ');
    const runner = (RUNS_TESTS.exec(command) ?? ALSO_RUNS_TESTS.exec(command))?.[0].trim();
    if (!runner) return [];
    return {
      runner: /^(?:npm|pnpm|yarn|bun|g?make|just|task)$/.test(name) ? 'script' : name,
      args: words.slice(runner.split(' ').length),
      disabledBy: LEAVES_TESTS_OUT.exec(command)?.[0],
    };
  });
}

function runsOf(path: string, script: Script): TestRun[] {
  const lines = script.text.split('\n').slice(0, 3000);
  const runs: TestRun[] = [];
  let unchecked = false;
  for (let index = 0; index < lines.length; index++) {
    const first = index;
    let line = lines[index] ?? '';
    while (line.trimEnd().endsWith('\\') && index + 1 < lines.length)
      line = `${line.trimEnd().slice(0, -1)} ${lines[++index]?.trim()}`;
    if (/^\s*set [-+]\w*e/.test(line)) unchecked = line.includes('+');
    if (/^\s*#/.test(line) || line.length > 4000) continue;
    for (const { runner, args, disabledBy } of knownLines.get(line, () => testCommandsIn(line))) {
      const rest = lines.slice(index + 1, index + 60).join('\n');
      const dropsStatus = unchecked && !/\bexit +["$1-9]/.test(rest) ? 'set +e' : undefined;
      const toleratedBy = script.toleratedBy ?? toleranceIn(line, rest) ?? dropsStatus;
      runs.push({
        ...script,
        path,
        line: script.line + first,
        text: line.trim(),
        runner,
        args,
        toleratedBy,
        disabledBy: script.disabledBy ?? disabledBy,
      });
    }
  }
  if (runs.length || !script.isNamedTest) return runs;
  return [
    {
      ...script,
      path,
      text: script.text.trim().split('\n', 1)[0] ?? '',
      runner: 'step',
      args: [],
      toleratedBy: script.toleratedBy ?? toleranceIn(lines.findLast((line) => line.trim()) ?? '', ''),
    },
  ];
}

function makeScripts(text: string): Script[] {
  const variables = new Map([...text.matchAll(/^(\w+) {0,30}[:?]?= *(.*)/gm)].map(([, name, value]) => [name, value]));
  const scripts: Script[] = [];
  let owner = '';
  let line = 1;
  for (const whole of text.split(/(?<!\\)\n/)) {
    owner = /^([\w./%-]+)[^:=\n]{0,80}:(?!=)/.exec(whole)?.[1] ?? owner;
    const [, prefix = '', recipe] = /^[ \t]+([@+-]*)([\s\S]*)/.exec(whole) ?? [];
    const expanded = recipe?.replace(
      /\$[({](\w+)[)}]/g,
      (_, name: string) => variables.get(name) ?? name.toLowerCase(),
    );
    if (expanded)
      scripts.push({
        text: expanded.replaceAll('$$', '$'),
        line,
        owner,
        toleratedBy: prefix.includes('-') ? `-${recipe}` : undefined,
      });
    line += whole.split('\n').length;
  }
  return scripts;
}

const parentOf = (route: string): string => route.slice(0, route.lastIndexOf('/') + 1);

function entryScripts(entries: Entry[]): Script[] {
  const quoted = (entry: Entry | undefined): string | undefined => entry && `${entry.keys.at(-1)}: ${entry.value}`;
  const lastKey = ({ keys }: Entry): string => keys.at(-1) ?? '';
  const tolerant = entries.filter((entry) => TOLERANT_KEY.test(lastKey(entry)) && !/^(?:false|)$/i.test(entry.value));
  const disabled = entries.filter(
    (entry) =>
      /^(?:if|when|condition)$/.test(lastKey(entry)) && /^(?:\$\{\{ *)?(?:false|never|manual)\b/.test(entry.value),
  );
  const retries = entries.filter((entry) => RETRY_KEY.test(lastKey(entry)) && Number(entry.value) > 0);
  const limits = entries.filter((entry) => lastKey(entry) === 'if' && /(?:runner|matrix)\.os *!=/.test(entry.value));
  const names = new Map(
    entries.filter((entry) => lastKey(entry) === 'name').map(({ route, value }) => [parentOf(route), value]),
  );
  return entries.flatMap((entry) => {
    const { keys, value, line, route } = entry;
    if (OPTIONS_KEY.test(lastKey(entry))) return [];
    const isScript = /^(?:scripts|tasks)$/.test(keys.at(-2) ?? '');
    if (!isScript && !COMMAND_KEY.test(lastKey(entry)) && lastKey(entry) !== 'uses') return [];
    const owner = isScript ? lastKey(entry) : (keys[keys[0] === 'jobs' ? 1 : 0] ?? '');
    const covers = (other: Entry): boolean => route.startsWith(parentOf(other.route));
    const name = isScript ? owner : (names.get(parentOf(route)) ?? '');
    const tolerance = tolerant.find(covers);
    // A step's outcome that a later step looks at is not ignored.
    const id = entries.find((other) => lastKey(other) === 'id' && parentOf(other.route) === parentOf(route))?.value;
    const isLookedAt =
      id &&
      entries.some((other) => other.value.includes(`steps.${id}.outcome`)) &&
      entries.some((other) => other.line > line && /\bexit 1|setFailed/.test(other.value));
    const isNamedTest =
      NAMES_TESTS.test(name) &&
      !NAMES_CHORE.test(name) &&
      !/^\s*(?:echo|exit|true)\b[^\n]*\s*$/.test(value) &&
      !isScript;
    const isInTestJob =
      !isScript &&
      lastKey(entry) === 'run' &&
      NAMES_TESTS.test(owner) &&
      !entries.some((other) => other.keys[1] === owner && other.line > line && lastKey(other) === 'run') &&
      !NAMES_CHORE.test(name);
    // The action that runs Cargo takes only the subcommand.
    const isCargo = keys.at(-2) === 'with' && value === 'test';
    const text = lastKey(entry) === 'uses' ? `: ${value}` : isCargo ? 'cargo test' : value;
    return [
      {
        text,
        line,
        owner,
        isNamedTest: isNamedTest || (isInTestJob && Boolean(tolerance ? !/\/steps\//.test(tolerance.route) : true)),
        toleratedBy: isLookedAt ? undefined : quoted(tolerance),
        disabledBy: quoted(disabled.find(covers)),
        limitedBy: quoted(limits.find(covers)),
        retriedBy: quoted(retries.find(covers)),
      },
    ];
  });
}

export function testRunsIn(path: string, text: string, entries: Entry[]): TestRun[] {
  const isMake = /(?:[Mm]akefile|\.mk|[Jj]ustfile)$/.test(path);
  const isShell = /\.(?:sh|bash)$|\.ci\/[\w-]+$/.test(path);
  const scripts = isMake ? makeScripts(text) : isShell ? [{ text, line: 1, owner: '' }] : entryScripts(entries);
  return scripts.flatMap((script) => runsOf(path, script));
}

/** Options that a settings file adds to every run of pytest. */
export function standingOptions(entries: Entry[]): { args: string[]; line: number } {
  const given = entries.filter(({ keys }) => OPTIONS_KEY.test(keys.at(-1) ?? ''));
  const quoted = given.map(({ value }) => (/^[^-'"].* /.test(value) ? `'${value}'` : value.replaceAll('\n', ' ')));
  return { args: walkShell(`pytest ${quoted.join(' ')}`).commands[0]?.args ?? [], line: given.at(-1)?.line ?? 1 };
}
