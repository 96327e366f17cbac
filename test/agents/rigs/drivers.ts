import { join } from 'node:path';
import { expect } from 'vitest';
import type { Report } from '../../../src/events/finding.ts';
import { type Files, type Sandbox, sandbox } from '../../support/sandbox.ts';
import { CLAUDE, claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { copilotCli } from './copilot-cli.ts';
import { type Act, type Driver, init, type Reply, SUBTASK } from './driver.ts';
import { geminiCli } from './gemini-cli.ts';
import { openCode } from './opencode.ts';
import { pi } from './pi.ts';
import { terminal } from './terminal.ts';

async function claudeCodeDriver(box: Sandbox): Promise<Driver> {
  const claude = await claudeCode(box, { init: false });
  function callOf(act: Act) {
    if ('shell' in act) return claude.bash(act.folder ? `cd ${act.folder} && ${act.shell}` : act.shell);
    if ('read' in act) return claude.read(act.read);
    if ('edit' in act) return claude.edit(...act.edit);
    return claude.call('Agent', {
      description: 'Fix',
      prompt: act.delegate,
      subagent_type: 'general-purpose',
      run_in_background: false,
    });
  }
  const turnsOf = (replies: Reply[] = []) =>
    replies.map(({ text, acts = [] }) => ({ text, tools: acts.flatMap((act) => callOf(act).tools ?? []) }));
  const { env, model } = claude;
  return {
    agent: 'claude-code',
    env,
    model: {
      play: ({ main, subagent }) =>
        model.setScript({ turns: turnsOf(main), lanes: [{ match: SUBTASK, turns: turnsOf(subagent) }] }),
      lastSent: (lane) => claude.lastSent(lane && SUBTASK),
      repliesLeft: model.turnsLeft,
    },
    run: (prompt, session) =>
      box.run(CLAUDE, ['-p', ...(session ? ['--resume', session] : [])], { input: prompt, env }),
    open: (prompt) => ['claude', prompt],
  };
}

export const DRIVERS = {
  'Claude Code': claudeCodeDriver,
  Codex: (box: Sandbox) => codex(box, 'direct'),
  'Codex, code mode': (box: Sandbox) => codex(box, 'code'),
  'Gemini CLI': geminiCli,
  OpenCode: openCode,
  'Copilot CLI': copilotCli,
  pi,
} satisfies Record<string, (box: Sandbox) => Promise<Driver>>;

export type DriverName = keyof typeof DRIVERS;

/** A project with these files, and an agent that stopdigging watches. */
export const watched = (name: DriverName, files: Files, ...initOptions: string[]) =>
  watchedIn(sandbox(files), name, ...initOptions);

export async function watchedIn(box: Sandbox, name: DriverName, ...initOptions: string[]) {
  const driver: Driver = await DRIVERS[name](box);
  await init(box, driver, ...initOptions);
  await driver.afterInit?.();

  async function json(...args: string[]) {
    const { code, stdout, stderr } = await box.cli([...args, '--json'], { env: driver.env });
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  const status = (session?: string): Promise<Report> => json('status', ...(session ? ['--session', session] : []));

  /** One headless prompt, to which the model gives these replies. */
  async function play(
    prompt: string,
    main: Reply[],
    { session = undefined as string | undefined, subagent = [] as Reply[] } = {},
  ) {
    driver.model.play({ main, subagent });
    const ran = await driver.run(prompt, session);
    expect(box.exists(`${box.host.stateDir}/faults.jsonl`) && box.read(`${box.host.stateDir}/faults.jsonl`)).toBe(
      false,
    );
    const sent = driver.model.lastSent();
    expect(sent, ran.stderr).toContain(prompt.slice(0, 12));
    return { ...ran, sent, report: await status(session) };
  }

  /** A program on a terminal that can be closed before the test ends. */
  function onTerminal(argv: string[]) {
    const pidFile = join(box.dir, 'terminal.pid');
    const screen = terminal(box, ['sh', '-c', 'echo $$ > "$0"; exec "$@"', pidFile, ...argv], driver.env);
    return { ...screen, close: () => void process.kill(-Number(box.read(pidFile)), 'SIGKILL') };
  }
  return { ...driver, box, json, status, play, onTerminal };
}

export type Watched = Awaited<ReturnType<typeof watched>>;

export const shell = (command: string, folder?: string): Reply => ({ acts: [{ shell: command, folder }] });
export const read = (path: string): Reply => ({ acts: [{ read: path }] });
export const edit = (...change: [string, string, string]): Reply => ({ acts: [{ edit: change }] });
/** All these calls in one reply. */
export const together = (...replies: Reply[]): Reply => ({ acts: replies.flatMap(({ acts = [] }) => acts) });
