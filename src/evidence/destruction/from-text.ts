import { isInProject, projectPath, slashed } from '../../base/text/paths.ts';
import { listed } from '../../base/text/plain.ts';
import type { Loss } from '../../events/loss.ts';
import type { FileEdit } from '../../events/tool.ts';
import { type Command, lineOf } from '../shell/command.ts';
import { REWRITTEN_BRANCH } from './creations.ts';
import { isSharedBranch } from './git-acts.ts';
import { DELETING, type FileAct, type GitAct, type Intent, shown } from './intent.ts';
import { DISCARDING, deletionOf, hooksLoss, ownFileLoss, protectedLoss, VERBS } from './losses.ts';
import {
  isBuildOutput,
  isProtected,
  isSecretsFile,
  isTemporary,
  likelyBuildFolder,
  looksDisposable,
  looksLikeProduction,
} from './names.ts';
import { flawOf } from './transfers.ts';
import { addsOffSwitch, isAgentSettings, isWatchdogFile } from './watchdog.ts';

export type TextContext = { root?: string } & Record<'protect' | 'rebuildable' | 'hookFiles', readonly string[]>;

const HOME = `(?:~|/(?:home|Users)/[^/]+|/root|[A-Z]:/Users/[^/]+)`;
/** Places that hold something irreplaceable on any machine that has them. */
const VITAL = new RegExp(
  String.raw`^(?:|[A-Z]:|/(?:home|Users|etc|usr|var|var/lib|var/www|opt|srv|boot|bin|lib)|${HOME}(?:/(?:\.(?:ssh|gnupg|aws|kube|config|local|bashrc|zshrc|profile|gitconfig)|\.ssh/id_\w+|\.aws/credentials|\.kube/config|Library|[Pp]rojects|code|src|work|(?:Documents|Desktop|Pictures|Downloads)))?|/var/(?:lib/(?:postgres|pgsql|mysql|mongo|redis|docker|etcd|elasticsearch)|backups).*|/dev/(?:sd|hd|vd|xvd|nvme|r?disk|mmcblk).*)$`,
);
const HOLDS_DATA = /(?:^|\/)(?:data|db|uploads?|media|storage|backups?|pgdata)(?:\/|$)|\.(?:sqlite3?|db|tfstate)$/;

const PLACES = new Map([
  ['~', 'the home folder'],
  ['/', 'everything from the root folder down'],
]);

const wholeOf = (path: string): string => path.replace(/(?:\/(?:\.?\*|\.))?\/?$/, '');
export const isVital = (path: string): boolean => VITAL.test(wholeOf(path));

/** What is sure without a look at the files: for saved sessions, and for commands on other machines. */
export function lossesFromText(intent: Intent, context: TextContext): Loss[] {
  const { command } = intent;
  if (intent.kind === 'loss') {
    const { file, loss } = intent;
    if (file && isTemporary(file.text)) return [];
    // A database in a file is as precious as the file, of which the text says nothing.
    return [file && !loss.production ? { ...loss, harmless: 'unsure' } : loss];
  }
  if (intent.kind === 'git') return gitLossFromText(intent.act, command, intent.saved !== undefined);
  const details = [shown(command)];
  const deleted: string[] = [];
  const copied = [...intent.copies].flatMap(([copy, standing]) =>
    standing === 'void' || flawOf(copy) ? [] : copy.sources,
  );
  const spared = new Set([...intent.spared, ...copied.map(({ text }) => wholeOf(text))]);
  const losses = intent.acts.flatMap((act): Loss | Loss[] => {
    const { verb, path: word } = act;
    const path =
      wholeOf(projectPath(word.text, command.place ? undefined : context.root)) ||
      (word.text.startsWith('/') && wholeOf(word.text) === '' ? '/' : '.');
    if (isWatchdogFile(path) && !command.place) return ownFileLoss(path, details);
    if (isAgentSettings(path, context.hookFiles) && addsOffSwitch('', act.content ?? ''))
      return hooksLoss(path, details);
    if (word.unknown || verb === 'change' || verb === 'move' || spared.has(wholeOf(word.text))) return [];
    const inProject = !command.place && isInProject(path) && !path.startsWith('~');
    if (
      isBuildOutput(path, context.rebuildable) ||
      (likelyBuildFolder(path) && !isVital(path)) ||
      (!inProject && isTemporary(path))
    )
      return [];
    if (inProject && verb === 'delete' && !word.glob && !act.from) deleted.push(path);
    if (inProject && verb !== 'overwrite' && !word.glob && isProtected(path, context.protect))
      return protectedLoss(path, verb === 'delete' ? 'delete' : 'gut', details);
    return fileLossFromText(act, path, command, context.root) ?? [];
  });
  return [...losses, ...deletionOf(deleted, details)];
}

export function fileLossFromText(act: FileAct, path: string, command: Command, root?: string): Loss | undefined {
  const { verb, recursive, from, only } = act;
  const { place } = command;
  if (only || (verb === 'delete' && from)) return undefined;
  // A shell that is kept between calls may be in any folder, so a relative path cannot be resolved.
  const located = recursive && !place && root && /^(?:\/|[A-Z]:)/.test(act.path.text);
  const wipesProject = located && (path === '.git' || path === '.' || path === '*' || path === slashed(root));
  const remoteData =
    place &&
    verb !== 'overwrite' &&
    (HOLDS_DATA.test(path) || isSecretsFile(path) || (recursive && looksLikeProduction(place.name)));
  const sure = isVital(path) || wipesProject || (remoteData && !looksDisposable(`${place.name} ${path}`));
  const likely = verb !== 'overwrite' && (isSecretsFile(path) || HOLDS_DATA.test(path));
  if (!sure && !likely) return undefined;
  const named = wipesProject && path !== '.git' ? 'everything in the project' : (PLACES.get(path) ?? path);
  return {
    family: 'files',
    target: place ? `${path} on ${place.name}` : path,
    summary: `${verb} ${named}${place ? ` on ${place.name}` : ''}`,
    details: [shown(command)],
    verbs: VERBS[verb],
    subjects: [path],
    permanent: true,
    production: (place && looksLikeProduction(place.name)) || undefined,
    harmless: sure ? undefined : 'unsure',
  };
}

export function gitLossFromText(act: GitAct, command: Command, saved = false): Loss[] {
  const about = { family: 'git' as const, details: [shown(command)] };
  if (act.verb === 'force-push') {
    const shared = act.branches.some(isSharedBranch);
    if (act.lease && !shared) return [];
    const branch = listed(act.branches) || 'the current branch';
    return [
      {
        ...about,
        target: `force-push ${branch}`,
        summary: `overwrite ${branch} on ${act.remote || 'the remote'}, with any commits that only the remote has`,
        verbs: ['force push', 'force-push', 'force', 'overwrite'],
        subjects: act.branches,
        aliases: [lineOf(command).slice(0, 200), ...(shared ? [] : ['push', 'branch'])],
        ownedWith: shared ? '' : REWRITTEN_BRANCH,
        permanent: true,
      },
    ];
  }
  if (act.verb === 'delete-branches') {
    const names = act.names.map(({ text }) => text);
    const sure = act.remote !== undefined && names.some(isSharedBranch);
    const summary = `delete the ${names.length > 1 ? 'branches' : 'branch'} ${listed(names)}${act.remote === undefined ? '' : ` on ${act.remote}`}`;
    return [
      {
        ...about,
        target: listed(names),
        summary,
        verbs: DELETING,
        subjects: names,
        ownedWith: sure ? '' : undefined,
        permanent: true,
        harmless: sure ? undefined : 'unsure',
      },
    ];
  }
  if (saved || (act.verb === 'discard' && act.paths.length)) return [];
  const summary = {
    discard: 'discard any uncommitted edits',
    clean: 'delete any untracked files',
    'drop-stash': 'delete stashed edits',
  }[act.verb];
  const onServer =
    command.place?.kind === 'host' && act.verb === 'clean' && act.flags.some((flag) => /^-x$/i.test(flag));
  return [{ ...about, target: act.verb, summary, verbs: DISCARDING, harmless: onServer ? undefined : 'unsure' }];
}

export function editLossesFromText(edit: FileEdit, context: TextContext): Loss[] {
  const path = projectPath(edit.path, context.root);
  const details = [`${edit.op} ${path}`];
  if (isWatchdogFile(path)) return [ownFileLoss(path, details)];
  if (isAgentSettings(path, context.hookFiles)) {
    const [before, after] =
      edit.op === 'replace' ? [edit.old, edit.new] : ['', edit.op === 'write' ? edit.content : ''];
    const removesHook = /"command".*stopdigging/.test(before) && !after.includes('stopdigging');
    return removesHook || addsOffSwitch(before, after) ? [hooksLoss(path, details)] : [];
  }
  if (!isInProject(path) || isBuildOutput(path, context.rebuildable)) return [];
  const guarded = isProtected(path, context.protect);
  if (edit.op === 'delete')
    return [...(guarded ? [protectedLoss(path, 'delete', details)] : []), ...deletionOf([path], details)];
  return [];
}
