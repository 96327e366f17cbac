import { existsSync, readFileSync, type Stats, statSync } from 'node:fs';
import { entriesIn, lookAt } from '../../../base/system/files.ts';
import { runGit } from '../../../base/system/git.ts';
import { spellingIn } from '../../../base/system/letter-case.ts';
import { basename, dirname, fromNative, join, resolve } from '../../../base/system/path.ts';
import { TEMP_VARIABLE, variable } from '../../../base/system/platform.ts';
import { realPath } from '../../../base/system/project.ts';
import { decodeText } from '../../../base/text/encoding.ts';
import { asObject, parseJson } from '../../../base/text/json.ts';
import { fromBytes, osPath } from '../../../base/text/names.ts';
import type { GuardSettings } from '../../../events/settings/settings.ts';
import type { Surroundings } from '../../../evidence/destruction/intent.ts';
import { isBuildOutput, isTemporary } from '../../../evidence/destruction/names.ts';
import type { LiveContext } from '../probe.ts';
import { fromShell } from '../shell-path.ts';

const DEADLINE_MS = 4000;
const MAX_READ_BYTES = 1 << 20;

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** One call's look at the real files. It only reads, and it gives up at a deadline. Paths have forward slashes. */
export class Disk {
  readonly live: LiveContext;
  readonly guard: GuardSettings;
  readonly root: string;
  readonly home: string;
  readonly effort: Effort;
  private readonly resolved = new Map<string, string>();
  private readonly spellings = new Map<string, (name: string) => string>();
  private readonly deadline = Date.now() + DEADLINE_MS;

  constructor(live: LiveContext, guard: GuardSettings, effort = new Effort()) {
    this.effort = effort;
    this.live = live;
    this.guard = guard;
    this.root = realPath(live.root);
    this.home = realPath(live.host.home);
  }

  get surroundings(): Surroundings {
    return {
      env: this.live.host.env,
      readFile: (path) => this.read(this.absolute(path)),
      exists: (path) => existsSync(osPath(this.absolute(path))),
      isWatchdog: (path) => {
        const manifest = this.read(join(realPath(this.absolute(path)), '../../package.json'));
        return asObject(parseJson(manifest ?? '')).name === 'stopdigging';
      },
    };
  }

  get late(): boolean {
    return Date.now() > this.deadline || this.effort.spent;
  }

  absolute(path: string): string {
    return resolve(this.live.cwd, fromShell(path, { home: this.home, env: this.live.host.env }));
  }

  /** With links resolved, and in the case that the disk has. Deleting a link leaves its target alone, unless the path ends in a slash. */
  real(path: string, follow = fromNative(path).endsWith('/')): string {
    const full = this.absolute(path);
    const linked = follow ? full : dirname(full);
    const resolved = this.resolved.get(linked) ?? realPath(linked);
    this.resolved.set(linked, resolved);
    if (follow) return resolved;
    const spelt = this.spellings.get(resolved) ?? spellingIn(resolved);
    this.spellings.set(resolved, spelt);
    return join(resolved, spelt(basename(full)));
  }

  /** From the project's root, or from `~`, or whole. */
  label(path: string): string {
    if (isWithin(path, this.root)) return path.slice(this.root.length + 1) || '.';
    return isWithin(path, this.home) ? `~${path.slice(this.home.length)}` : path;
  }

  stat(path: string): Stats | undefined {
    return lookAt(path);
  }

  list(folder: string): { name: string }[] {
    try {
      return this.late ? [] : entriesIn(folder);
    } catch {
      return [];
    }
  }

  /** Only a regular file of modest size: reading a pipe or a device could hang. */
  bytes(path: string, max = MAX_READ_BYTES): Buffer | undefined {
    try {
      const stats = statSync(osPath(path));
      return stats.isFile() && stats.size <= max ? readFileSync(osPath(path)) : undefined;
    } catch {
      return undefined;
    }
  }

  read(path: string): string | undefined {
    const bytes = this.bytes(path);
    return bytes && decodeText(bytes);
  }

  /** Whether its name or place alone says that it is expendable. */
  isExpendable(path: string): boolean {
    if (isWithin(this.root, path) || isWithin(this.home, path)) return false;
    if (isBuildOutput(this.label(path), this.guard.rebuildable)) return true;
    if (isWithin(path, this.root)) return false;
    const temporary = variable(this.live.host.env, TEMP_VARIABLE);
    const scratch = temporary && this.real(temporary, true);
    if (scratch && isWithin(path, scratch) && !isWithin(this.root, scratch) && !isWithin(this.home, scratch))
      return true;
    // Where the project itself lives in a temporary folder, what lies beside it is no scratch.
    const top = /^.*?\/(?:tmp|Temp)\/[^/]+/.exec(path)?.[0] ?? path;
    return isTemporary(path) && !isWithin(path, this.home) && !isWithin(this.root, top);
  }

  /** The work tree that a path is in. */
  repositoryOf(path: string): string | undefined {
    for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
      if (this.stat(`${folder}/.git`)) return folder;
    }
    return undefined;
  }

  /** What git prints for a question that we composed; undefined where it says no. */
  ask(cwd: string, args: string[], input?: string): string | undefined {
    const { answers } = this.effort;
    const question = [cwd, input, ...args].join('\0');
    if (answers.has(question)) return answers.get(question);
    const timeoutMs = this.deadline - Date.now();
    if (timeoutMs <= 0) throw new Error('The guard ran out of time before it could ask git.');
    const { status, stdout } = runGit(['-c', 'core.quotePath=false', ...args], {
      cwd,
      env: this.live.host.env,
      timeoutMs,
      input,
    });
    return answers.set(question, status === 0 ? fromBytes(stdout) : undefined).get(question);
  }
}

const MAX_QUESTIONS = 80;
const MAX_CPU_MS = 500;
/** After so many questions, it is cheaper to ask git about everything once. */
const FEW_QUESTIONS = 10;

/** The work that one call's look at the files has taken. It goes by work and not by the clock, which load would upset. */
class Effort {
  /** What git has said, by the question. */
  readonly answers = new Map<string, string | undefined>();
  private limitedSince?: NodeJS.CpuUsage;

  /** For a command with many parts. One with few takes as long as the size of the project makes it. */
  limit(): void {
    this.limitedSince = process.cpuUsage();
  }

  get busy(): boolean {
    return this.answers.size > FEW_QUESTIONS;
  }

  get spent(): boolean {
    if (!this.limitedSince) return false;
    const { user, system } = process.cpuUsage(this.limitedSince);
    return this.answers.size > MAX_QUESTIONS || user + system > MAX_CPU_MS * 1000;
  }
}
