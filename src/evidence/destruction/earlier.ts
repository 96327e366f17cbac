import { type Command, literal, pathFrom, type Word } from '../shell/command.ts';
import { gitCall, readOptions } from '../shell/options.ts';
import { onlyReads } from '../shell/read-only.ts';
import { locate } from './file-acts.ts';
import type { Copy, FileAct, GitAct, Keeping, Surroundings } from './intent.ts';

const MAX_REMEMBERED = 40;
const MAX_PATHS = 100;

const TESTS = /^(?:\[|test|ls)$/;
const VERIFIES = /^(?:\[|test|diff|cmp|tar|unzip|gzip|rsync)$/;
/** The shell changes these by itself. */
const CHANGING = /^(?:S?RANDOM|SECONDS|EPOCH\w+|BASH\w+|REPLY|LINENO|OPTARG|\d+|_)$/;

const bare = ({ text }: Word): string => text.replace(/\/$/, '');

const skipsAfter =
  (test: Command) =>
  ({ command }: { command: Command }): boolean =>
    command.name === 'continue' && Boolean(command.conditional || command.requires?.includes(test));

/** A file's name whose unknown parts are today's date, or variables that the text never sets. */
function isSteady(path: string, text: string): boolean {
  if (path.length > 500) return false;
  const isUnset = (name: string): boolean =>
    !CHANGING.test(name) && !new RegExp(String.raw`(?<![$\w{])${name}\b`).test(text);
  const rest = path
    .replace(/\$\(date ['"]?\+[^()N$]*\)/g, (written) => (/\bsleep\b/.test(text) ? written : ''))
    .replace(/\$(\w+)|\$\{(\w+)\}/g, (written, plain, braced) => (isUnset(plain ?? braced) ? '' : written));
  return !/[$`{]/.test(rest) && /\.[^/]*$/.test(rest);
}

/** What the earlier commands of a text did. A backup, a commit or a stash changes what a later command loses. */
export class Earlier {
  /** Files whose whole text the command line gave. */
  readonly written = new Map<string, string>();
  private recent: { command: Command; paths: string[] }[] = [];
  private readonly copies: Copy[] = [];
  private readonly running = new Set<Copy>();
  private onlyRead = true;
  private spared: string[] = [];
  private added: string[] = [];
  private saved: Keeping['saved'];
  private stash?: 'pushed' | 'applied';

  add(command: Command, acts: FileAct[], copy?: Copy): void {
    const inputs = command.redirects.flatMap(({ mode, path }) => (mode === 'read' ? path.text : []));
    const paths = [...command.args.slice(0, 30).map((arg) => locate(command, arg.slice(0, 500)).text), ...inputs];
    this.recent = [...this.recent.slice(-MAX_REMEMBERED), { command, paths }];
    this.onlyRead &&= onlyReads(command) && command.name !== 'set';
    if (command.place) return;
    for (const { verb, path, content } of acts)
      if (verb === 'overwrite' && content !== undefined) this.written.set(path.text, content);
    if (copy) this.copies.push(copy);
    if (copy && command.background) this.running.add(copy);
    if (command.name === 'wait') this.running.clear();
    if (command.name === 'git') this.addGit(command);
  }

  private addGit(command: Command): void {
    const { verb, rest } = gitCall(command.args);
    const { operands, has } = readOptions(rest, '-m --message -F');
    const [action = 'push', ...named] = operands;
    const located = (paths: string[]): string[] => paths.slice(0, MAX_PATHS).map((path) => bare(locate(command, path)));
    if (has('--dry-run')) return;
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

  /** What is kept elsewhere by the time that this command runs. */
  keeping({ requires = [], fallback, background }: Command): Keeping {
    // A command may have been given another folder since it was read, but it keeps its list of words.
    const succeeded = new Set(requires.map(({ words }) => words));
    const checked = requires.flatMap((check) =>
      VERIFIES.test(check.name) ? check.args.slice(0, 10).map((arg) => bare(locate(check, arg))) : [],
    );
    const standing = (copy: Copy): 'proven' | 'unchecked' | 'void' => {
      const { command, to } = copy;
      if (succeeded.has(command.words) || (to && checked.some((path) => `${path}/`.startsWith(`${bare(to)}/`))))
        return 'proven';
      const failed = fallback && !command.fallback && this.recent.at(-1)?.command === command;
      return failed || (this.running.has(copy) && !background) ? 'void' : 'unchecked';
    };
    return {
      saved: this.saved,
      spared: this.spared,
      copies: new Map(this.copies.map((copy) => [copy, standing(copy)])),
    };
  }

  /** Adds what the rest of the text shows: whether a test picks the files, and whether their new name can change. */
  placedCopy(copy: Copy | undefined, text: string): Copy | undefined {
    if (!copy?.moves) return copy;
    const { command, sources, to } = copy;
    const asksIfThere = ({ name, args, cwd }: Command): boolean =>
      TESTS.test(name) &&
      /^-[ef]$/.test(args[0] ?? '') &&
      pathFrom(cwd, literal(args[1] ?? '')).text === sources[0]?.text;
    const tests = (command.requires ?? []).filter(({ name }) => TESTS.test(name) || /grep$|^cmp$/.test(name));
    const skips = this.recent.some(({ command }) => /^(?:continue|break)$/.test(command.name));
    const branches = command.conditional || command.fallback || skips || /\]\] *&&/.test(text);
    const picked = tests.length ? !tests.every(asksIfThere) : branches;
    return { ...copy, picked, steady: to?.unknown && isSteady(to.text, text) };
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
    return acts.map((act) =>
      act.verb === 'overwrite' && this.isEdit(act, command) ? { ...act, verb: 'change' } : act,
    );
  }

  /** Writing a file from its own text is an edit, and so is writing it only where a test found it missing. */
  private isEdit({ path, from }: FileAct, { fallback, conditional }: Command): boolean {
    const readers = this.recent.filter(({ paths }) => paths.includes(path.text)).map(({ command }) => command);
    const makesSource = (command: Command): boolean =>
      command.redirects.some((redirect) => redirect.mode !== 'read' && redirect.path.text === from?.text) ||
      this.recent.some((next) => next.command.pipedFrom === command && makesSource(next.command));
    return readers.some((reader) =>
      TESTS.test(reader.name)
        ? fallback || conditional || reader.args.includes('!') || this.recent.some(skipsAfter(reader))
        : reader.name !== 'git' && (reader.captured || makesSource(reader)),
    );
  }
}
