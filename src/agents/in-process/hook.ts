import { spawn, spawnSync } from 'node:child_process';
import type { Host } from '../../base/system/host.ts';
import { mayUseResident, nearestResident } from '../../base/system/resident/address.ts';
import { askResident } from '../../base/system/resident/ask.ts';
import { asObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import type { Response } from '../../events/response.ts';
import type { Tool } from '../../events/tool.ts';

export type Answer = Partial<Pick<Response, 'action' | 'toAgent' | 'toUser'>>;

/** Only these can change anything. Reads and searches cost one hook, after their batch. */
export const WRITING_TOOLS: readonly Tool['kind'][] = ['shell', 'edit', 'mcp'];

const answerIn = (stdout: string | null): Answer => asObject(parseJson(stdout ?? ''));

/** Asks the resident, or else runs the hook that the other agents run. A hook that is gone, broken or late gives the empty answer. */
export class Hook {
  /** The second outlives an upgrade that moves Node. An agent's own executable need not be Node. */
  private readonly programs: string[];
  private readonly host: Host;
  private readonly args: string[];
  private asked = 0;
  private readonly timeout: number;
  private readonly onLate: () => void;

  constructor(host: Host, [node = 'node', ...args]: string[], timeoutMs: number, onFault: (error: unknown) => void) {
    this.programs = [node, 'node'];
    this.host = host;
    this.args = args;
    this.timeout = timeoutMs;
    this.onLate = () => onFault(`the hook took over ${timeoutMs} ms`);
  }

  async ask(payload: JsonObject): Promise<Answer> {
    const { host, args } = this;
    const [input, id] = [JSON.stringify(payload), `${process.pid}-${++this.asked}`];
    const request = {
      agent: args.at(-1) ?? '',
      payload: input,
      env: host.env,
      parentPid: process.pid,
      id,
      isRetry: false,
    };
    const resident = mayUseResident(host) && nearestResident(host);
    const reply = resident ? await askResident(resident, request) : undefined;
    if (reply && 'answer' in reply) return answerIn(reply.answer);
    for (const program of this.programs) {
      const stdout = await this.run(program, reply ? [...args, id, reply.failure] : args, input);
      if (stdout !== undefined) return answerIn(stdout);
    }
    return {};
  }

  /** Holds the agent still meanwhile, for a moment at which it does not wait for a plugin. */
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
    return {
      stdio,
      cwd: this.host.cwd,
      env: this.host.env,
      timeout: this.timeout,
      killSignal: 'SIGKILL',
      windowsHide: true,
    } as const;
  }

  /** Undefined where the program could not be started. */
  private run(program: string, args: string[], input: string): Promise<string | undefined> {
    return new Promise((settle) => {
      const { timeout, killSignal, ...options } = this.options();
      const child = spawn(program, args, options);
      const timer = setTimeout(() => {
        this.onLate();
        child.kill(killSignal);
        // A child of the hook's may keep the pipe open.
        settle('');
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
