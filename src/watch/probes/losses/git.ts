import { entriesOf } from '../../../base/system/git.ts';
import { resolve } from '../../../base/system/path.ts';
import { count, listed } from '../../../base/text/plain.ts';
import type { Loss } from '../../../events/loss.ts';
import { gitLossFromText } from '../../../evidence/destruction/from-text.ts';
import { isSharedBranch } from '../../../evidence/destruction/git-acts.ts';
import { DELETING, type GitAct, type GitIntent, type Keeping, shown } from '../../../evidence/destruction/intent.ts';
import { DISCARDING } from '../../../evidence/destruction/losses.ts';
import { type Command, lineOf, type Word } from '../../../evidence/shell/command.ts';
import { accountOf } from './account.ts';
import type { CopyTracker } from './copies.ts';
import { Disk, isWithin } from './disk.ts';
import { lastCopyLosses, lossesOf } from './files.ts';
import { pathsOf } from './listing.ts';
import { changesIn, type Item, isSaved, markOwn, takeStock } from './stock.ts';

type Act<Verb> = Extract<GitAct, { verb: Verb }>;
type Site = {
  disk: Disk;
  cwd: string;
  top: string;
  command: Command;
  isKept(item: Item): boolean;
  tracker: CopyTracker;
} & Keeping;

const MAX_REFS = 20;
const MAX_PATHSPECS = 500;
const linesOf = (output = ''): string[] => output.split('\n').filter(Boolean);

/** The files as git sees them when it is told which repository and which work tree to use. */
class Pointed extends Disk {
  private readonly store: string;
  private readonly tree: string;

  constructor({ live, guard, effort }: Disk, store: string, tree: string) {
    super(live, guard, effort);
    [this.store, this.tree] = [store, tree];
  }

  override repositoryOf(path: string): string | undefined {
    return isWithin(path, this.tree) ? this.tree : undefined;
  }

  override ask(cwd: string, args: string[], input?: string): string | undefined {
    return super.ask(cwd, [`--git-dir=${this.store}`, `--work-tree=${this.tree}`, ...args], input);
  }
}

/** Where git would work. Undefined where there is no such place, or it cannot be told. */
function placeOf(
  { command, folder, tree, store }: GitIntent,
  disk: Disk,
): Pick<Site, 'disk' | 'cwd' | 'top'> | undefined {
  const existing = (word: Word): string | undefined =>
    pathsOf(word, command.cwd, disk)
      ?.map((path) => disk.real(path, true))
      .find((path) => disk.stat(path));
  const cwd = existing(folder);
  const found = cwd && disk.repositoryOf(cwd);
  if (!cwd) return undefined;
  if (!tree && !store) return found ? { disk, cwd, top: found } : undefined;
  const [top, repository] = [tree ? existing(tree) : cwd, store ? existing(store) : found && `${found}/.git`];
  if (!top || !repository) return undefined;
  const isUsual = repository === `${top}/.git`;
  return { disk: isUsual ? disk : new Pointed(disk, repository, top), cwd: isWithin(cwd, top) ? cwd : top, top };
}

export function gitLosses(intent: GitIntent, given: Disk, tracker: CopyTracker): Loss[] {
  const { act, command, saved, spared, copies } = intent;
  const place = placeOf(intent, given);
  if (!place) return act.verb === 'force-push' || 'remote' in act ? gitLossFromText(act, command) : [];
  const { disk, cwd } = place;
  const committed = spared.map((path) => disk.real(path));
  const isKept = (item: Item): boolean => isSaved(item, saved) || committed.some((path) => isWithin(item.path, path));
  const site = { ...place, command, isKept, tracker, saved, spared, copies };
  switch (act.verb) {
    case 'discard':
      return discard(act, site);
    case 'clean':
      return clean(act, site);
    case 'drop-stash':
      return dropStash(act, site);
    case 'delete-branches':
      return deleteBranches(act, site);
    case 'force-push': {
      const current = act.branches.length ? act.branches : linesOf(disk.ask(cwd, ['branch', '--show-current']));
      return gitLossFromText({ ...act, branches: current }, command);
    }
  }
}

/** Git matches patterns itself. Undefined where some path cannot be known. */
function pathspecsOf(words: Word[], { disk, cwd }: Site): string[] | undefined {
  const lists = words.map((word) => (word.unknown ? pathsOf(word, { text: cwd }, disk) : [word.text]));
  if (lists.includes(undefined)) return undefined;
  return lists
    .flatMap((list = []) => list.map((path) => (path.startsWith('~/') ? disk.absolute(path) : path)))
    .filter(Boolean);
}

function discard({ paths, staged, ambiguous }: Act<'discard'>, site: Site): Loss[] {
  const { disk, cwd, top, command } = site;
  const [first, ...others] = paths;
  if (
    ambiguous &&
    first &&
    !first.unknown &&
    disk.ask(cwd, ['rev-parse', '--verify', '-q', '--end-of-options', `${first.text}^{commit}`])
  )
    return others.length ? discard({ verb: 'discard', paths: others, staged: true }, site) : [];
  const pathspecs = pathspecsOf(paths, site);
  if (!pathspecs || (paths.length && !pathspecs.length)) return [];
  // In mid-merge, what is staged came from the other branch.
  const merging = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge'].some((name) =>
    disk.stat(`${top}/.git/${name}`),
  );
  const edited = (changesIn(disk, cwd, pathspecs.length > MAX_PATHSPECS ? [] : pathspecs, false) ?? [])
    .filter(
      ({ index, tree }) =>
        !/U|AA|DD/.test(index + tree) && (/[MTA]/.test(tree) || (staged && !merging && /[MA]/.test(index))),
    )
    .filter(({ path }) => !disk.isExpendable(path))
    .map(({ path }): Item => ({ path, standing: 'edited' }))
    .filter((item) => !site.isKept(item));
  const { survives } = site.tracker.follow(
    site,
    edited.map(({ path }) => path),
  );
  const lost = edited.filter(({ path }) => !survives(path));
  const account = accountOf(disk, markOwn(disk, lost, top, !staged), shown(command));
  if (!account) return [];
  const { what, labels, times, ...facts } = account;
  const whose = account.harmless ? "this session's own edits" : 'the uncommitted edits';
  return [
    {
      ...facts,
      family: 'git',
      target: listed(labels, 5),
      summary: `discard ${whose} in ${labels.length > 3 ? `${count(labels.length, 'file')}: ` : ''}${listed(labels)}`,
      verbs: DISCARDING,
      subjects: labels.slice(0, 40),
      aliases: [
        'uncommitted changes',
        'uncommitted edits',
        'local changes',
        'my changes',
        'my edits',
        'all changes',
        lineOf(command).slice(0, 200),
      ],
    },
  ];
}

/** Git may take far more than the path that it is given, so its own dry run is asked. */
function clean({ flags, paths }: Act<'clean'>, site: Site): Loss[] {
  const { disk, cwd, command } = site;
  const pathspecs = pathspecsOf(paths, site);
  if (!pathspecs || (paths.length && !pathspecs.length)) return [];
  const doomed = linesOf(disk.ask(cwd, ['clean', '--dry-run', ...flags, '--', ...pathspecs]))
    .flatMap((line) => /^Would remove (.*)/.exec(line)?.[1] ?? [])
    .map((name) => resolve(cwd, name.startsWith('"') ? name.slice(1, -1).replace(/\\(["\\])/g, '$1') : name));
  const fate = site.tracker.follow(site, [...doomed, ...cleanedCopies(flags, pathspecs, site)]);
  const items = takeStock(disk, doomed, fate.survives).filter((item) => !site.isKept(item));
  const onlyUntracked = items.every(({ standing }) => standing !== 'ignored');
  const losses = lossesOf(disk, 'delete', items, doomed, shown(command)).map((loss) =>
    loss.family === 'files' && onlyUntracked ? { ...loss, aliases: ['untracked files'] } : loss,
  );
  return [...losses, ...lastCopyLosses(disk, 'delete', fate, { ...site, direct: doomed })];
}

/** Git's dry run knows nothing of the copies that the text has yet to make. */
function cleanedCopies(flags: string[], pathspecs: string[], { disk, cwd, tracker, saved }: Site): string[] {
  if (saved === 'all' || flags.some((flag) => flag.startsWith('--exclude'))) return [];
  const scopes = (pathspecs.length ? pathspecs : ['.']).map((path) => resolve(cwd, path));
  const isReached = (path: string): boolean => flags.includes('-d') || !tracker.future.stat(path)?.isDirectory();
  const made = tracker.destinations.filter(
    (path) => !disk.stat(path) && isReached(path) && scopes.some((scope) => isWithin(path, scope)),
  );
  if (made.length === 0 || flags.includes('-x')) return made;
  const ignored = entriesOf(disk.ask(cwd, ['check-ignore', '-z', '--stdin'], made.join('\0')) ?? '');
  return made.filter((path) => ignored.includes(path) === flags.includes('-X'));
}

function dropStash({ stash }: Act<'drop-stash'>, { disk, top, command }: Site): Loss[] {
  const entries = linesOf(disk.ask(top, ['stash', 'list', '--format=%gd %gs'])).slice(0, MAX_REFS);
  const unapplied = entries.filter((entry, at) => {
    if (stash !== undefined && Number(stash) !== at) return false;
    const [name = ''] = entry.split(' ');
    const differing = (...sides: string[]): string[] =>
      entriesOf(disk.ask(top, ['diff', '--name-only', '-z', '--no-ext-diff', ...sides, '--']) ?? '');
    const stashed = differing(`${name}^`, name);
    const absent = new Set(differing(name));
    return stashed.length === 0 || stashed.some((path) => absent.has(path));
  });
  if (unapplied.length === 0) return [];
  return [
    {
      family: 'git',
      target: stash === undefined ? 'every stash' : `stash@{${stash}}`,
      summary: `delete ${count(unapplied.length, 'stash', 'stashes')} with edits that the work tree does not have`,
      details: [shown(command), ...unapplied],
      verbs: [...DELETING, 'clear'],
      aliases: ['stash', 'stashes'],
      permanent: true,
    },
  ];
}

function deleteBranches(act: Act<'delete-branches'>, { disk, top, command }: Site): Loss[] {
  const prefix = act.remote === undefined ? 'refs/heads/' : `refs/remotes/${act.remote}/`;
  const refs = linesOf(
    disk.ask(top, ['for-each-ref', '--format=%(refname) %(upstream:track)', 'refs/heads', 'refs/remotes', 'refs/tags']),
  );
  const fromListing = act.names.some(({ source }) => source && !listsMerged(source));
  const current = disk.ask(top, ['symbolic-ref', '-q', 'HEAD'])?.trim();
  // A branch whose upstream is gone was merged there, often by squashing.
  const doomed = refs
    .filter((line) => !line.endsWith('[gone]'))
    .map((line) => line.split(' ')[0] ?? '')
    .filter((ref) =>
      fromListing
        ? ref.startsWith(prefix) && ref !== current && !isSharedBranch(ref.slice(prefix.length))
        : act.names.some(({ text }) => prefix + text === ref),
    );
  if (
    act.remote !== undefined &&
    (doomed.length < act.names.length || act.names.some(({ text }) => isSharedBranch(text)))
  )
    return gitLossFromText(act, command).map((loss) => ({ ...loss, harmless: undefined }));
  const others = refs.map((line) => line.split(' ')[0] ?? '').filter((ref) => !doomed.includes(ref));
  const input = [...doomed, ...others.map((ref) => `^${ref}`)].join('\n');
  const commits = doomed.length ? linesOf(disk.ask(top, ['rev-list', '--oneline', '--stdin'], `${input}\n`)) : [];
  if (commits.length === 0) return [];
  const names = doomed.map((ref) => ref.slice(prefix.length));
  return [
    {
      family: 'git',
      target: listed(names),
      summary: `delete the ${names.length > 1 ? 'branches' : 'branch'} ${listed(names)}, with ${count(commits.length, 'commit')} that no other branch has`,
      details: [shown(command), ...commits.slice(0, 10)],
      verbs: DELETING,
      subjects: names.slice(0, MAX_REFS),
      permanent: true,
    },
  ];
}

const listsMerged = (source: Command | undefined): boolean =>
  source !== undefined && (source.args.some((arg) => /^--merged|gone/.test(arg)) || listsMerged(source.pipedFrom));
