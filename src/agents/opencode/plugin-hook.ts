import { spawn, spawnSync } from 'node:child_process';
import { asObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import type { Response } from '../../events/response.ts';

export type Answer = Partial<Pick<Response, 'action' | 'toAgent' | 'toUser'>>;

const answerIn = (stdout: string | null): Answer => asObject(parseJson(stdout ?? ''));

/** Runs the hook that the other agents run. A hook that is gone, broken or late gives the empty answer. */
export class Hook {
  /** The second outlives an upgrade that moves Node. OpenCode's own executable is not Node. */
  private readonly programs: string[];
  private readonly args: string[];
  private readonly timeout: number;
  private readonly onLate: () => void;

  constructor([node = 'node', ...args]: string[], timeoutMs: number, onFault: (error: unknown) => void) {
    this.programs = [node, 'node'];
    this.args = args;
    this.timeout = timeoutMs;
    this.onLate = () => onFault(`the hook took over ${timeoutMs} ms`);
  }

  async ask(payload: JsonObject): Promise<Answer> {
    for (const program of this.programs) {
      const stdout = await this.run(program, JSON.stringify(payload));
      if (stdout !== undefined) return answerIn(stdout);
    }
    return {};
  }

  /** Holds OpenCode still meanwhile, for the one moment at which it does not wait for a plugin. */
  askNow(payload: JsonObject): Answer {
    const input = JSON.stringify(payload);
    for (const program of this.programs) {
      const { stdout, pid, signal } = spawnSync(program, this.args, { ...this.options(), input, encoding: 'utf8' });
      if (signal) this.onLate();
      if (pid) return answerIn(stdout);
    }
    return {};
  }

  private options() {
    const stdio: ['pipe', 'pipe', 'ignore'] = ['pipe', 'pipe', 'ignore'];
    return { stdio, timeout: this.timeout, killSignal: 'SIGKILL', windowsHide: true } as const;
  }

  /** Undefined where the program could not be started. */
  private run(program: string, input: string): Promise<string | undefined> {
    return new Promise((settle) => {
      const { timeout, killSignal, ...options } = this.options();
      const child = spawn(program, this.args, options);
      const timer = setTimeout(() => {
        this.onLate();
        child.kill(killSignal);
      }, timeout);
      const chunks: Buffer[] = [];
      const end = (stdout?: string): void => {
        clearTimeout(timer);
        settle(stdout);
      };
      child.on('error', () => end()).on('close', () => end(Buffer.concat(chunks).toString()));
      child.stdout?.on('data', (chunk: Buffer) => chunks.push(chunk));
      child.stdin?.on('error', () => {}).end(input);
    });
  }
}
