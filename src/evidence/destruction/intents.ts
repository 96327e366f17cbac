import { type Command, literal, pathFrom } from '../shell/command.ts';
import { gitCall, readOptions } from '../shell/options.ts';
import { onlyReads } from '../shell/read-only.ts';
import { walkShell } from '../shell/walk.ts';
import { copiedBy, fileActs, locate, RSYNC_OPTIONS } from './file-acts.ts';
import { gitAct, gitFolder } from './git-acts.ts';
import { DELETING, type FileAct, type Intent, type Surroundings, shown } from './intent.ts';
import { looksLikeProduction } from './names.ts';
import { readOneLiner } from './one-liners.ts';
import { FROM_A_BUILD } from './rules/cloud.ts';
import { ruleLoss } from './rules/match.ts';
import type { Rule } from './rules/rule.ts';
import { bodiesOf } from './scripts.ts';
import { clientIntent, requestIntent, storeLoss } from './stores.ts';
import { settingOf } from './target.ts';
import { watchdogCommand } from './watchdog.ts';
import { matchesAny } from './wildcards.ts';

const MAX_COMMANDS = 2000;
/** A script that a script names is followed, and no further. */
const MAX_SCRIPT_DEPTH = 2;

/** Everything destructive that shell text sets out to do, in order. Nothing is run. */
export function readIntents(
  text: string,
  cwd: string | undefined,
  rules: readonly Rule[],
  around: Surroundings = {},
): Intent[] {
  const reader = new Reader(rules, around);
  for (const command of walkShell(text, cwd).commands) reader.read(command, 0);
  return reader.intents;
}

/** Remembers what the earlier commands of a text did, since a backup or a stash changes what a later one loses. */
class Reader {
  readonly intents: Intent[] = [];
  private readonly rules: readonly Rule[];
  private readonly around: Surroundings;
  private readonly earlier: Command[] = [];
  private readonly written = new Map<string, string>();
  private readonly movedFrom = new Map<string, FileAct['path']>();
  private copied: string[] = [];
  private saved?: 'tracked' | 'all';
  private stash?: 'pushed' | 'applied';

  constructor(rules: readonly Rule[], around: Surroundings) {
    this.rules = rules;
    this.around = { ...around, readFile: (path) => this.written.get(path) ?? around.readFile?.(path) };
  }

  read(given: Command, depth: number): void {
    if (this.earlier.length >= MAX_COMMANDS) return;
    const command = this.whereItWouldRun(given);
    const before = this.intents.length;
    const code = readOneLiner(command);
    this.readFiles(command, [...fileActs(command), ...(code?.acts ?? [])]);
    if (command.name === 'git') this.readGit(command);
    const bodies = depth < MAX_SCRIPT_DEPTH ? bodiesOf(command, (path) => this.around.readFile?.(path)) : [];
    for (const { text, cwd } of bodies) this.follow(command, text, cwd, depth);
    for (const text of depth < MAX_SCRIPT_DEPTH ? (code?.shell ?? []) : [])
      this.follow(command, text, command.cwd.text, depth);
    // A script's text says more than its name, unless it only starts a program that we cannot read.
    const understood =
      bodies.length > 0 && (this.intents.length > before || /test/i.test(bodies.map(({ text }) => text).join()));
    const loss =
      watchdogCommand(command, this.around) ??
      (understood ? undefined : ruleLoss(command, this.rules, this.around)) ??
      (code && storeLoss(code.damage, settingOf(command, [code.connection], this.around), [shown(command)]));
    const intent = loss
      ? { kind: 'loss' as const, command, loss }
      : (clientIntent(command, this.around) ?? requestIntent(command, this.around) ?? remoteMirror(command));
    if (intent && !this.madeEarlier(intent)) this.intents.push(intent);
    this.earlier.push(command);
  }

  /** Which branch of a script runs depends on its arguments, so only what it always does counts. */
  private follow(outer: Command, text: string, cwd: string, depth: number): void {
    for (const inner of walkShell(text, cwd).commands) {
      const variables = { ...outer.variables, ...inner.variables };
      if (!inner.conditional) this.read({ ...inner, variables, place: inner.place ?? outer.place }, depth + 1);
    }
  }

  /** After `cd nowhere; rm -rf *`, the shell is still where it was. */
  private whereItWouldRun(command: Command): Command {
    const { cwd, cwdIfCdFails, place } = command;
    if (!cwdIfCdFails || place || cwd.unknown || cwd.glob || this.around.exists?.(cwd.text) !== false) return command;
    const mayHaveMadeIt = this.earlier.some((other) => !onlyReads(other) || other.name === 'set');
    return mayHaveMadeIt ? command : { ...command, cwd: cwdIfCdFails };
  }

  private madeEarlier(intent: Intent): boolean {
    const subjects = intent.kind === 'loss' ? (intent.loss.subjects ?? []) : [];
    const creates = ({ name, args }: Command): boolean => name === 'createdb' || args.includes('create');
    return (
      subjects.length > 0 &&
      subjects.every((subject) => this.earlier.some((other) => creates(other) && other.args.includes(subject)))
    );
  }

  private readFiles(command: Command, all: FileAct[]): void {
    const acts = all.map((act) => this.inContext(act, command));
    if (acts.length && command.place?.kind !== 'fresh-container') {
      // Deleting the place that something was moved to deletes that thing.
      const moved = acts.flatMap((act) => {
        const path = act.verb === 'delete' ? this.movedFrom.get(act.path.text.replace(/\/$/, '')) : undefined;
        return path ? { ...act, path } : [];
      });
      this.copied = this.copied.filter((path) => !moved.some((act) => act.path.text.replace(/\/$/, '') === path));
      this.intents.push({ kind: 'files', command, acts: [...acts, ...moved], spared: this.copied });
    }
    if (command.place) return;
    for (const { verb, path, content, from } of acts) {
      if (verb === 'overwrite' && content !== undefined) this.written.set(path.text, content);
      if (command.name === 'mv' && from) this.movedFrom.set(path.text.replace(/\/$/, ''), from);
    }
    this.copied = [...this.copied, ...copiedBy(command)].slice(-100);
  }

  /** Writing a file from its own text is an edit, and so is writing it only where a test found it missing. */
  private inContext(act: FileAct, command: Command): FileAct {
    if (act.verb !== 'overwrite') return act;
    const mentions = (other: Command): boolean =>
      other.args.slice(0, 30).some((arg) => locate(other, arg).text === act.path.text) ||
      other.redirects.some(({ mode, path }) => mode === 'read' && path.text === act.path.text);
    const recent = this.earlier.slice(-20).filter(mentions);
    const tested =
      (command.fallback || command.conditional || recent.some(({ args }) => args.includes('!'))) &&
      recent.some(({ name }) => /^(?:\[|test|ls)$/.test(name));
    const derived = recent.some(
      (other) =>
        other.redirects.some(({ mode, path }) => mode !== 'read' && path.text === act.from?.text) ||
        other.captured ||
        (act.from && this.earlier.some((next) => next.pipedFrom === other)),
    );
    return tested || derived ? { ...act, verb: 'change' } : act;
  }

  private readGit(command: Command): void {
    const { verb, rest } = gitCall(command.args);
    const { operands, has } = readOptions(rest, '-m --message');
    const folder = gitFolder(command);
    const deletes = (paths: string[], spared: string[]): void => {
      const acts = paths.map((path): FileAct => {
        const word = locate({ ...command, cwd: folder }, path);
        return {
          verb: 'delete',
          path: { ...word, glob: word.glob || path.includes('*') },
          recursive: true,
          trackedOnly: verb === 'rm',
        };
      });
      this.intents.push({ kind: 'files', command, acts, spared });
    };
    if (verb === 'rm' && !has('--cached', '-n', '--dry-run')) deletes(operands, this.copied);
    if (verb === 'worktree' && operands[0] === 'remove' && has('-f', '--force')) deletes(operands.slice(1), []);
    let act = gitAct(command);
    let { saved } = this;
    if (act?.verb === 'drop-stash' && act.stash === '0' && this.stash) {
      // The stash was made, or put back, by this very text.
      act = this.stash === 'pushed' ? { verb: 'discard', paths: [], staged: true } : undefined;
      saved = undefined;
    }
    if (act) this.intents.push({ kind: 'git', command, act, folder, saved });
    if (
      verb === 'stash' &&
      /^(?:push|save|)$/.test(operands[0] ?? '') &&
      (operands.length < 2 || operands[0] === 'save')
    ) {
      this.saved = has('-u', '--include-untracked', '-a', '--all') ? 'all' : 'tracked';
      this.stash = 'pushed';
    } else if (verb === 'stash' && /^(?:pop|apply)$/.test(operands[0] ?? ''))
      [this.saved, this.stash] = [undefined, 'applied'];
    else if (verb === 'diff' && command.redirects.some(({ mode }) => mode === 'overwrite')) this.saved ??= 'tracked';
    else if (verb === 'commit') {
      const addedAll = this.earlier.some(
        ({ name, args }) => name === 'git' && /\badd (?:-A|--all|\.)$/.test(args.join(' ')),
      );
      if (addedAll || has('-a', '--all')) this.saved = addedAll ? 'all' : 'tracked';
    }
  }
}

/** `rsync --delete` to another machine, where we cannot look. Publishing a build passes. */
function remoteMirror(command: Command): Intent | undefined {
  if (command.name !== 'rsync' || !command.args.some((arg) => arg.startsWith('--del'))) return undefined;
  const { operands, has } = readOptions(command.args, RSYNC_OPTIONS);
  const [source = '', target = ''] = operands.slice(-2);
  if (
    !target.includes(':') ||
    has('-n', '--dry-run') ||
    matchesAny(FROM_A_BUILD, pathFrom(literal('.'), literal(source)).text)
  )
    return undefined;
  const loss = {
    family: 'files' as const,
    target,
    summary: `delete whatever ${target} has and ${source} lacks`,
    details: [shown(command)],
    verbs: [...DELETING, 'sync', 'mirror', 'deploy'],
    subjects: [target.replace(/^.*@|:.*/g, '')],
    permanent: true,
    production: looksLikeProduction(target) || undefined,
  };
  return { kind: 'loss', command, loss };
}
