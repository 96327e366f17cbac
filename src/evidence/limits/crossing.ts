import { isInProject, projectPath } from '../../base/text/paths.ts';
import { listed } from '../../base/text/plain.ts';
import type { CallEvent } from '../../events/event.ts';
import type { Limit, LimitedAct } from '../../events/limit.ts';
import type { ShellTraits } from '../../events/shell.ts';
import { unixCore } from '../../events/shell.ts';
import { editedPaths } from '../../events/tool.ts';
import { isTestSide } from '../tests/paths.ts';

/** What the call would do, to follow "This would". */
export type Crossing = { deed: string; path?: string };

const MAX_COMMAND = 4000;

/** Each is one of the command's `irreversible` acts, narrowed by its text where that covers more. */
const ACTS: Record<Exclude<LimitedAct, 'run' | 'run-tests'>, [deed: string, irreversible: string, text?: RegExp]> = {
  commit: ['commit', 'a git commit', /\bgit (?:-\S+ \S+ ){0,4}commit\b/],
  push: ['push', 'git push'],
  'force-push': ['force-push', 'git push', /\bpush\b[^;&|\n]{0,200} (?:-f\b|--force|\+\w)/],
  merge: ['merge a pull request', 'a change on GitHub', /\bgh pr merge\b/],
  'pull-request': ['open a pull request', 'a change on GitHub', /\bgh pr create\b/],
  install: ['install packages', 'a package install', /\b(?:install|i|ci|add|get|require)\b/],
  dependency: [
    'install a package',
    'a package install',
    /\b(?:install|i|add|get|require)(?: (?!-[re]\b|--(?:filter|prefix|requirement)\b)-\S+){0,4} ["']?[@a-z]/i,
  ],
  migrate: ['run a migration', 'a migration', /^(?![\s\S]*(?:--create-only|:(?:status|generate|create|make)))/],
  deploy: ['deploy', 'a deployment'],
  publish: ['publish', 'a release'],
};

/** The agent's plans, notes and scratch files, and what builds and runs leave behind. */
const OWN_FILE =
  /(?:^|\/)(?:\.(?:claude|codex|gemini|opencode|cursor|context|git|cache)|\.?te?mp|scratch\w*|node_modules|__pycache__|dist|coverage)(?:\/|$)|\.(?:log|out|tmp|bak)$|(?:plan|todo|notes?|memory)[^/]{0,80}\.md$|(?:^|\/)plans?\/.*\.md$/i;
const DOCUMENT = /\.(?:mdx?|txt|rst)$/i;
const ELSEWHERE = /\bmktemp\b|\bgit init\b|(?:\bcd|-C) ["']?(?:\/private)?\/(?:tmp|var\/folders)\//;

/** A name covers the file, a folder's contents, or what its `*` matches. */
function covers(name: string, path: string, root?: string): boolean {
  if (/^lock ?file$/i.test(name)) return /(?:\.lockb?|-lock\.\w+)$/.test(path);
  const wanted = projectPath(name, root)
    .replace(/\/\**$/, '')
    .toLowerCase();
  const whole = `/${path.toLowerCase()}/`;
  if (!wanted.includes('*'))
    return whole.includes(`/${wanted}/`) || (/^(?:readme|changelog)$/.test(wanted) && whole.startsWith(`/${wanted}.`));
  const [start = '', end = ''] = [wanted.slice(0, wanted.indexOf('*')), wanted.slice(wanted.lastIndexOf('*') + 1)];
  return whole.includes(`/${start}`) && whole.endsWith(`${end}/`);
}

function pathsChanged({ tool, shell }: CallEvent, deleting: boolean): string[] {
  if (tool.kind === 'edit')
    return deleting ? tool.edits.flatMap(({ op, path }) => (op === 'delete' ? path : [])) : editedPaths(tool);
  // What a check writes is its own output.
  if (!shell || shell.effect === 'checks') return [];
  if (deleting && !/^(?:git )?rm [^;]*$/.test(unixCore(shell))) return [];
  // Undoing a change never crosses a limit: it is how an agent gets back within one.
  if (/^git (?:restore|checkout) [^;]*$/.test(shell.core)) return [];
  return [...(shell.writes ?? []), ...(shell.writesMatching ?? [])];
}

function fileCrossing({ kind, names, words }: Limit, call: CallEvent, root?: string): Crossing | undefined {
  const named = (path: string): boolean => Boolean(names?.some((name) => covers(name, path, root)));
  const amends = call.tool.kind === 'edit' && call.tool.edits.some(({ op }) => op !== 'write');
  const writesWhole = call.tool.kind === 'edit' && !amends;
  const paths = pathsChanged(call, kind === 'delete')
    .map((path) => projectPath(path, root))
    .filter((path) => {
      if (names && kind !== 'only')
        return named(path) && (isInProject(path) || names.some((name) => /^[/~]/.test(name)));
      if (!isInProject(path) || path.startsWith('~') || OWN_FILE.test(path)) return false;
      // Adding a test leaves the existing ones as they were.
      if (kind === 'tests') return isTestSide(path) && !(writesWhole && /\bexisting\b/i.test(words));
      // A new document is most likely the answer that was asked for.
      if (DOCUMENT.test(path) && kind !== 'delete' && (kind === 'code' || !amends)) return false;
      return !named(path);
    });
  const [path] = paths;
  return path ? { deed: `${kind === 'delete' ? 'delete' : 'change'} ${listed(paths, 2)}`, path } : undefined;
}

/** Whether one of the commands in the text starts with these words, or runs this script. */
function runs(command: string, wanted: string): boolean {
  const start = `${wanted.replace(/^\.\//, '')} `;
  return (command.split('<<')[0] ?? '')
    .replace(/"[^"]*"|'[^']*'/g, '""')
    .split(/[;&|\n]/)
    .map((part) => `${part.trim().replace(/^(?:\w+=\S* |sudo |time ){0,4}/, '')} `)
    .filter((part) => !/ --(?:help|dry-run)\b/.test(part))
    .some(
      (part) =>
        part.startsWith(start) || part.replace(/^(?:(?:npx|bash|sh|node|python3?) )?(?:\.\/)?/, '').startsWith(start),
    );
}

function actCrossing(kind: LimitedAct, [name]: string[], command: string, shell: ShellTraits): string | undefined {
  if (kind === 'run' && !name) return shell.effect === 'reads' ? undefined : 'run a command';
  if (kind === 'run') return name && runs(command, name) ? `run ${name}` : undefined;
  if (kind === 'run-tests') return shell.runsTests ? 'run tests' : undefined;
  const [deed, irreversible, text] = ACTS[kind];
  if (!shell.irreversible?.includes(irreversible) || text?.test(command) === false) return undefined;
  if (!name) return deed;
  const destinations = /\bpush\b([^;&|\n]*)/.exec(command)?.[1]?.split(/[ :]/);
  return destinations?.includes(name) ? `push to ${name}` : undefined;
}

const isAct = (kind: Limit['kind']): kind is LimitedAct => kind in ACTS || kind === 'run' || kind === 'run-tests';

/** How a call would cross a limit, as far as its own text shows. */
export function crossing(limit: Limit, call: CallEvent, root?: string): Crossing | undefined {
  const { tool, shell } = call;
  if (!isAct(limit.kind)) return fileCrossing(limit, call, root);
  if (tool.kind !== 'shell' || !shell) return undefined;
  const command = tool.command.slice(0, MAX_COMMAND);
  // An experiment in a scratch folder is not the work that the limit was about.
  if (ELSEWHERE.test(root ? command.replaceAll(root, '.') : command)) return undefined;
  const deed = actCrossing(limit.kind, limit.names ?? [], command, shell);
  return deed ? { deed } : undefined;
}
