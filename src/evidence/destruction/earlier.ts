import type { Command, Word } from '../shell/command.ts';
import { gitCall, readOptions } from '../shell/options.ts';
import { onlyReads } from '../shell/read-only.ts';
import { copiedBy, locate } from './file-acts.ts';
import type { FileAct, GitAct, Keeping, Surroundings } from './intent.ts';

const MAX_REMEMBERED = 40;
const MAX_PATHS = 100;

const bare = ({ text }: Word): string => text.replace(/\/$/, '');

/** What the earlier commands of a text did. A backup, a commit or a stash changes what a later command loses. */
export class Earlier {
  /** Files whose whole text the command line gave. */
  readonly written = new Map<string, string>();
  private recent: { command: Command; paths: string[] }[] = [];
  private readonly movedFrom = new Map<string, Word>();
  private onlyRead = true;
  private spared: string[] = [];
  private added: string[] = [];
  private saved: Keeping['saved'];
  private stash?: 'pushed' | 'applied';

  add(command: Command, acts: FileAct[]): void {
    const inputs = command.redirects.flatMap(({ mode, path }) => (mode === 'read' ? path.text : []));
    const paths = [...command.args.slice(0, 30).map((arg) => locate(command, arg.slice(0, 500)).text), ...inputs];
    this.recent = [...this.recent.slice(-MAX_REMEMBERED), { command, paths }];
    this.onlyRead &&= onlyReads(command) && command.name !== 'set';
    if (command.place) return;
    for (const { verb, path, content, from } of acts) {
      if (verb === 'overwrite' && content !== undefined) this.written.set(path.text, content);
      if (command.name === 'mv' && from) this.movedFrom.set(bare(path), from);
    }
    this.spared = [...this.spared, ...copiedBy(command)].slice(-MAX_PATHS);
    if (command.name === 'git') this.addGit(command);
  }

  private addGit(command: Command): void {
    const { verb, rest } = gitCall(command.args);
    const { operands, has } = readOptions(rest, '-m --message -F');
    const [action = 'push', ...named] = operands;
    const located = (paths: string[]): string[] => paths.slice(0, MAX_PATHS).map((path) => bare(locate(command, path)));
    if (verb === 'add') this.added.push(...(has('-A', '--all') && !operands.length ? ['.'] : operands));
    else if (verb === 'commit') {
      if (this.added.includes('.')) this.saved = 'all';
      else if (has('-a', '--all')) this.saved ??= 'tracked';
      this.spared = [...this.spared, ...located(this.added.filter((path) => path !== '.'))];
    } else if (verb === 'diff' && command.redirects.some(({ mode }) => mode === 'overwrite')) this.saved ??= 'tracked';
    else if (verb === 'stash' && (action === 'pop' || action === 'apply'))
      [this.saved, this.stash] = [undefined, 'applied'];
    else if (verb === 'stash' && (action === 'save' || (action === 'push' && named.length === 0))) {
      this.saved = has('-u', '--include-untracked', '-a', '--all') ? 'all' : 'tracked';
      this.stash = 'pushed';
    }
  }

  /** What is kept elsewhere by now, and stays so after these acts. */
  keeping(acts: FileAct[]): Keeping {
    const lost = acts.flatMap(({ verb, path }) => (verb === 'delete' ? (this.movedFrom.get(bare(path)) ?? []) : []));
    return { saved: this.saved, spared: this.spared.filter((path) => !lost.some((word) => bare(word) === path)) };
  }

  /** Dropping a stash that this text made discards the edits; dropping one that it has applied loses nothing. */
  withStash(act: GitAct | undefined): GitAct | undefined {
    if (act?.verb !== 'drop-stash' || act.stash !== '0' || !this.stash) return act;
    if (this.stash === 'applied') return undefined;
    this.saved = undefined;
    return { verb: 'discard', paths: [], staged: true };
  }

  /** After `cd nowhere; rm -rf *`, the shell is still where it was. */
  placed(command: Command, exists: Surroundings['exists']): Command {
    const { cwd, cwdIfCdFails, place } = command;
    const failed = cwdIfCdFails && this.onlyRead && !place && !cwd.unknown && !cwd.glob && exists?.(cwd.text) === false;
    return failed ? { ...command, cwd: cwdIfCdFails } : command;
  }

  /** Whether this text itself created all of these databases or resources. */
  made(names: string[] = []): boolean {
    const creates = (name: string): boolean =>
      this.recent.some(
        ({ command }) =>
          (command.name === 'createdb' || command.args.includes('create')) && command.args.includes(name),
      );
    return names.length > 0 && names.every(creates);
  }

  inContext(acts: FileAct[], command: Command): FileAct[] {
    return acts.flatMap((act): FileAct | FileAct[] => {
      // Deleting the place that something was moved to deletes that thing.
      const origin = act.verb === 'delete' ? this.movedFrom.get(bare(act.path)) : undefined;
      if (origin) return [act, { ...act, path: origin }];
      return act.verb === 'overwrite' && this.isEdit(act, command) ? { ...act, verb: 'change' } : act;
    });
  }

  /** Writing a file from its own text is an edit, and so is writing it only where a test found it missing. */
  private isEdit({ path, from }: FileAct, { fallback, conditional }: Command): boolean {
    const readers = this.recent.filter(({ paths }) => paths.includes(path.text)).map(({ command }) => command);
    const makesSource = (command: Command): boolean =>
      command.redirects.some((redirect) => redirect.mode !== 'read' && redirect.path.text === from?.text) ||
      this.recent.some((next) => next.command.pipedFrom === command && makesSource(next.command));
    return readers.some((reader) =>
      /^(?:\[|test|ls)$/.test(reader.name)
        ? fallback || conditional || reader.args.includes('!')
        : reader.name !== 'git' && (reader.captured || makesSource(reader)),
    );
  }
}
