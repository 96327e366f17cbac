import { spawn } from 'node:child_process';
import { codeOf, messageOf } from '../../../base/system/errors.ts';
import type { Env } from '../../../base/system/host.ts';
import { signalGroup } from '../../../store/scratch/lifetime.ts';
import { JudgeError } from './provider.ts';

const MAX_OUTPUT_CHARACTERS = 4 << 20;
/** A daemon that the program left behind may hold its pipes open for ever. */
const DRAIN_MS = 500;
const ENDINGS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export type Ended = { code: number | null; stdout: string; stderr: string };

/** Runs a program with our hooks silenced, so that an agent that judges is never judged. It ends with all that it started. */
export function converse(
  [program = '', ...args]: readonly string[],
  { input, cwd, env, signal }: { input: string; cwd: string; env: Env; signal: AbortSignal },
): Promise<Ended> {
  const grouped = process.platform !== 'win32';
  const child = spawn(program, args, {
    cwd,
    env: { ...env, STOPDIGGING_OFF: '1' },
    detached: grouped,
    windowsHide: true,
  });
  const kill = (): void => void (grouped && child.pid ? signalGroup(child.pid, 'SIGKILL') : child.kill('SIGKILL'));
  // In a group of its own, it does not hear the terminal's Ctrl-C.
  const passOn = (ending: NodeJS.Signals): void => {
    kill();
    process.kill(process.pid, ending);
  };
  for (const ending of ENDINGS) process.once(ending, passOn);

  return new Promise<Ended>((settle, fail) => {
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        output[stream] += text;
        if (output[stream].length > MAX_OUTPUT_CHARACTERS) fail(new JudgeError(`${program} printed over 4 MB`));
      });
    }
    signal.addEventListener('abort', () => fail(signal.reason));
    child.on('error', (error) =>
      fail(
        new JudgeError(
          `${program} ${codeOf(error) === 'ENOENT' ? 'was not found' : `could not be started: ${messageOf(error)}`}`,
        ),
      ),
    );
    child.on('exit', (code) => setTimeout(() => settle({ code, ...output }), DRAIN_MS).unref());
    child.on('close', (code) => settle({ code, ...output }));
    child.stdin.on('error', () => {}).end(input);
  }).finally(() => {
    for (const ending of ENDINGS) process.off(ending, passOn);
    kill();
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  });
}

export function failureOf(program: string, { code, stdout, stderr }: Ended, cause?: string): JudgeError {
  const said = cause || (stderr.trim() || stdout.trim()).split('\n').slice(-3).join(' ');
  return new JudgeError(`${program} ${code ? `exited ${code}` : 'gave no answer'}${said ? `: ${said}` : ''}`);
}
