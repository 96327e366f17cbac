// How often `plan` lists the file that a real commit changed, given only the commit's subject and the code before it.
// Usage: node bench/plan-files.mjs [--commits N] [--cli FILE] REPOSITORY...
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '12' }, cli: { type: 'string', default: 'dist/cli.js' } },
});
const CODE = /\.(?:[jt]sx?|py|go|rs|java)$/;
const ASIDE = /test|spec|example|bench|docs?\//i;
const CHORE = /^(?:chore|docs?|ci|build|style|revert|release|bump|merge|version)|typo|lint|clippy|format/i;

const git = (repository, ...args) => execFileSync('git', ['-C', repository, ...args], { maxBuffer: 2 ** 30 });

/** The latest commits that change one or two source files, and have a subject of four words or more. */
function casesOf(repository) {
  const log = git(
    repository,
    'log',
    '-400',
    '--no-merges',
    '--no-renames',
    '--name-only',
    '--diff-filter=M',
    '--format=%x00%H %s',
  );
  return `${log}`
    .split('\0')
    .slice(1)
    .map((entry) => {
      const [head, ...paths] = entry.split('\n');
      const changed = paths.filter((path) => CODE.test(path) && !ASIDE.test(path));
      return { commit: head.slice(0, 40), task: head.slice(41).replace(/ \(#\d+\)$/, ''), changed };
    })
    .filter(({ task, changed }) => [1, 2].includes(changed.length) && task.split(' ').length >= 4 && !CHORE.test(task))
    .slice(0, Number(values.commits));
}

function listedFor(repository, { commit, task }) {
  const home = mkdtempSync(join(tmpdir(), 'plan-files-'));
  const cwd = join(home, 'project');
  try {
    mkdirSync(cwd);
    execFileSync('tar', ['x'], { cwd, input: git(repository, 'archive', `${commit}^`) });
    const args = [resolve(values.cli), 'plan', '--check', 'true', '--runs', '1', '--out', '../plan.md', '--', task];
    const plan = execFileSync(process.execPath, args, { cwd, env: { HOME: home, PATH: process.env.PATH } });
    return [...`${plan}`.matchAll(/^- `([^`]+)`/gm)].map(([, path]) => path);
  } finally {
    rmSync(home, { recursive: true });
  }
}

const places = positionals.flatMap((repository) =>
  casesOf(repository).map((one) => listedFor(repository, one).findIndex((path) => one.changed.includes(path))),
);
const within = (limit) => places.filter((place) => place >= 0 && place < limit).length;
console.log(
  `Of ${places.length} commits, a changed file is first in ${within(1)}, in the first three in ${within(3)}, and listed in ${within(99)}.`,
);
