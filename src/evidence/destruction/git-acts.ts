import { type Command, literal, pathFrom, type Word, wordOf } from '../shell/command.ts';
import { gitCall, readOptions } from '../shell/options.ts';
import type { GitAct } from './intent.ts';

const EVERYTHING: GitAct = { verb: 'discard', paths: [], staged: true };

export const isSharedBranch = (name: string): boolean =>
  /^(?:main|master|trunk|develop|dev|staging|stable|prod|production|release(?:[/-].*)?)$/.test(name);

/** The folder that git works in, after any `-C`. */
export function gitFolder({ args, cwd, words }: Command): Word {
  const folders = readOptions(gitCall(args).before, '-C -c --git-dir --work-tree').values('-C');
  return folders.reduce((folder, text) => pathFrom(folder, words.find((word) => word.text === text) ?? { text }), cwd);
}

/** The work tree and the repository, where options or variables name them. */
export function gitPlaces(command: Command): { tree?: Word; store?: Word } {
  const { value } = readOptions(gitCall(command.args).before, '-C -c --git-dir --work-tree');
  const place = (text?: string): Word | undefined =>
    text ? pathFrom(gitFolder(command), { text, unknown: /[$`]/.test(text) }) : undefined;
  const { GIT_WORK_TREE, GIT_DIR } = command.variables;
  return { tree: place(value('--work-tree') ?? GIT_WORK_TREE), store: place(value('--git-dir') ?? GIT_DIR) };
}

export function gitAct(command: Command): GitAct | undefined {
  const { verb, rest } = gitCall(command.args);
  const valued = verb === 'clean' ? '-e --exclude' : verb === 'push' ? '-o' : '-s --source -b -B -c -C';
  const { operands, dashesAt, has, values } = readOptions(rest, valued);
  const words = (texts: string[]): Word[] => texts.map((text) => wordOf(command, text));
  const forced = has('-f', '--force');
  if (has('--help', '-h', '--dry-run', '-p', '--patch')) return undefined;
  switch (verb) {
    case 'reset':
      return has('--hard', '--har', '--ha') ? EVERYTHING : undefined;
    case 'read-tree':
      return has('--reset') && has('-u') ? EVERYTHING : undefined;
    case 'switch':
      return forced || has('--discard-changes') ? EVERYTHING : undefined;
    case 'checkout-index':
      return forced && !has('--prefix') ? { verb: 'discard', paths: words(operands), staged: false } : undefined;
    case 'checkout':
      if (dashesAt !== undefined && dashesAt < operands.length)
        return { verb: 'discard', paths: words(operands.slice(dashesAt)), staged: dashesAt > 0 };
      if (forced && operands.length < 2 && !/\.\w*$/.test(operands[0] ?? '')) return EVERYTHING;
      if (!operands.length || has('-b', '-B', '--orphan')) return undefined;
      return { verb: 'discard', paths: words(operands), staged: false, ambiguous: true };
    case 'restore': {
      const staged = has('--staged', '-S');
      if (!operands.length || (staged && !has('--worktree', '-W'))) return undefined;
      return { verb: 'discard', paths: words(operands), staged };
    }
    case 'apply': {
      const from = command.pipedFrom?.name === 'git' ? gitCall(command.pipedFrom.args) : undefined;
      if (!has('-R', '--reverse') || has('--check', '--cached') || from?.verb !== 'diff') return undefined;
      const paths = readOptions(from.rest).operands.map(literal);
      return { verb: 'discard', paths, staged: false };
    }
    case 'clean': {
      if (!forced || has('-n', '-i')) return undefined;
      const twice = rest.join(' ').match(/(?<=(?:^| )-[a-zA-Z]{0,6})f|--force/g)?.[1] ? ['-ff'] : [];
      const excluded = values('-e', '--exclude').map((pattern) => `--exclude=${pattern}`);
      return {
        verb: 'clean',
        flags: [...['-d', '-x', '-X'].filter((flag) => has(flag)), ...twice, ...excluded],
        paths: words(operands),
      };
    }
    case 'stash':
      if (operands[0] === 'clear') return { verb: 'drop-stash' };
      return operands[0] === 'drop'
        ? { verb: 'drop-stash', stash: /\d+/.exec(operands[1] ?? '')?.[0] ?? '0' }
        : undefined;
    case 'branch':
      return !has('-r') && (has('-D') || (forced && has('-d', '--delete')))
        ? { verb: 'delete-branches', names: words(operands) }
        : undefined;
    case 'update-ref':
      if (!has('-d')) return undefined;
      if (operands[0] === 'refs/stash') return { verb: 'drop-stash' };
      return { verb: 'delete-branches', names: words(operands.slice(0, 1).map(branchName)) };
    case 'push':
      return has('-n') ? undefined : push(operands, forced, has('--force-with-lease'), has('-d', '--delete'));
  }
  return undefined;
}

const branchName = (refspec: string): string => refspec.replace(/^\+|^[^:]*:/, '').replace(/^.*:|^refs\/heads\//g, '');

function push(
  [remote = '', ...refspecs]: string[],
  forced: boolean,
  lease: boolean,
  deletes: boolean,
): GitAct | undefined {
  const deleted = deletes ? refspecs : refspecs.filter((refspec) => refspec.startsWith(':'));
  if (deleted.length) return { verb: 'delete-branches', names: deleted.map(branchName).map(literal), remote };
  const marked = refspecs.filter((refspec) => refspec.startsWith('+'));
  if (!forced && !lease && !marked.length) return undefined;
  const branches = (marked.length && !forced ? marked : refspecs).map(branchName).filter((name) => name !== 'HEAD');
  return { verb: 'force-push', remote, branches, lease: lease && !forced && !marked.length };
}
