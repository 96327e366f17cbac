import { execa } from 'execa';
import type { Env } from '../../../base/system/host.ts';
import { AS_TREE, dieOf, ENDING_SIGNALS, signalTree } from '../../../base/system/process-tree.ts';
import { argumentsFor } from '../../../base/system/shell.ts';
import { installedProgram } from '../../../base/system/spawn.ts';
import { JudgeError } from './provider.ts';

const MAX_OUTPUT_CHARACTERS = 4 << 20;
/** A daemon that the program left behind may hold its pipes open for ever. */
const DRAIN_MS = 500;

export type Ended = { code: number | null; stdout: string; stderr: string };

/** Runs a program with our hooks silenced, so that an agent that judges is never judged. Whatever it started is ended with it. */
export async function converse(
  [program = '', ...args]: readonly string[],
  { input, cwd, env, signal }: { input: string; cwd: string; env: Env; signal: AbortSignal },
): Promise<Ended> {
  const path = installedProgram(program, env);
  if (path === undefined) throw new JudgeError(`${program} was not found`);
  const child = execa(path, argumentsFor(path, args), {
    input,
    cwd,
    env: { ...env, STOPDIGGING_OFF: '1' },
    extendEnv: false,
    ...AS_TREE,
    maxBuffer: MAX_OUTPUT_CHARACTERS,
    stripFinalNewline: false,
    reject: false,
  });
  const kill = (): void => signalTree(child, 'SIGKILL', env);
  // In a group of its own, it does not hear the terminal's Ctrl-C.
  const passOn = (ending: NodeJS.Signals): void => {
    kill();
    dieOf(ending);
  };
  for (const ending of ENDING_SIGNALS) process.once(ending, passOn);
  signal.addEventListener('abort', kill);
  const closePipes = (): void => void [child.stdout, child.stderr].map((pipe) => pipe.destroy());
  child.on('exit', () => setTimeout(closePipes, DRAIN_MS).unref());

  const { exitCode = null, stdout, stderr, isMaxBuffer, code, originalMessage } = await child;
  for (const ending of ENDING_SIGNALS) process.off(ending, passOn);
  signal.removeEventListener('abort', kill);
  kill();
  if (isMaxBuffer) throw new JudgeError(`${program} printed over 4 MB`);
  if (child.pid === undefined)
    throw new JudgeError(
      `${program} ${code === 'ENOENT' ? 'was not found' : `could not be started: ${originalMessage}`}`,
    );
  signal.throwIfAborted();
  return { code: exitCode, stdout, stderr };
}

export function failureOf(program: string, { code, stdout, stderr }: Ended, cause?: string): JudgeError {
  const said = cause || (stderr.trim() || stdout.trim()).split('\n').slice(-3).join(' ');
  return new JudgeError(`${program} ${code ? `exited ${code}` : 'gave no answer'}${said ? `: ${said}` : ''}`);
}
