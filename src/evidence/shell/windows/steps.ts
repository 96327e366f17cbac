/** What a Windows command does is said in Unix commands, so that each rule is written once. */
import { posix } from 'node:path';
import { literal, pathFrom, type Redirect, type Word } from '../command.ts';
import type { Frame, Runner } from '../frame.ts';

export type Step = { words: Word[]; input?: string; writes?: Redirect };

export const step = (start: string, ...operands: Word[]): Step => ({
  words: [...start.split(' ').map(literal), ...operands],
});

export const writing = (path: Word, input: string | undefined, appends = false): Step => ({
  ...step('cat'),
  input,
  writes: { mode: appends ? 'append' : 'overwrite', path },
});

export const removal = (paths: Word[], recursive: boolean): Step => step(recursive ? 'rm -r' : 'rm', ...paths);

/** Windows makes the folders that a copied tree needs. */
export const makingRoomFor = (path: Word): Step => step('mkdir -p', { ...path, text: posix.dirname(path.text) });

export const redirect = (mode: Redirect['mode'], path: Word, cwd: Word, descriptor?: number): Redirect => ({
  mode,
  path: /^(?:nul:?|)$/i.test(path.text) ? literal('/dev/null') : path.source ? path : pathFrom(cwd, path),
  descriptor,
});

export function runSteps(steps: Step[], written: string[], frame: Frame, runner: Runner): void {
  for (const { words, input, writes } of steps) {
    const own = writes ? [{ ...redirect(writes.mode, writes.path, frame.shell.cwd), implied: true }] : [];
    const before = frame.shell.cwd;
    runner.run(words, { ...frame, written, input: input ?? frame.input, redirects: [...frame.redirects, ...own] });
    if (frame.shell.cwd !== before) frame.shell.cwdIfCdFails = frame.conditional ? undefined : before;
  }
}
