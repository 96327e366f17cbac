import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runProgram } from '../src/base/system/spawn.ts';

describe.each(["Node's binding", 'child_process'])('a program run through %s', (way) => {
  function run(program: string, args: string[], more = {}) {
    if (way === 'child_process') {
      const spy = vi.spyOn(process, 'binding').mockImplementation(() => {
        throw new Error('denied');
      });
      onTestFinished(() => spy.mockRestore());
    }
    return runProgram(program, args, {
      cwd: '/',
      env: { PATH: process.env.PATH, WORD: 'é=1', GONE: undefined },
      ...more,
    });
  }

  test('gets its input, folder and environment, and gives both streams and its status', () => {
    const { status, stdout, stderr, errorCode } = run(
      'sh',
      ['-c', 'cat; echo "$PWD $WORD ${GONE-unset}" >&2; exit 3'],
      { input: 'a\0ü' },
    );
    expect([status, `${stdout}`, `${stderr}`, errorCode]).toEqual([3, 'a\0ü', '/ é=1 unset\n', undefined]);
  });

  test('names why it could not run, or did not end', () => {
    expect(run('no-such-program', []).errorCode).toBe('ENOENT');
    expect(run('sleep', ['600'], { timeoutMs: 20 }).errorCode).toBe('ETIMEDOUT');
    expect(() => run('echo', ['a\0b'])).toThrow('null bytes');
  });
});
