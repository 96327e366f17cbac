import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { claudeCodeLive } from '../../src/agents/claude-code/live.ts';
import { findProject } from '../../src/base/system/project.ts';
import { mergeSettings } from '../../src/events/settings/settings.ts';
import { LiveSession } from '../../src/watch/live.ts';
import { claudeHooks } from './claude-hooks.ts';
import { type Files, type Sandbox, sandbox } from './sandbox.ts';

export const LINES = Array.from({ length: 12 }, (_, n) => `line ${n}\n`).join('');

/** Every file with its bytes and mode, and every link with its target. */
export function treeOf(root: string, folder = ''): Record<string, string> {
  const entries = readdirSync(join(root, folder)).flatMap((name) => {
    const [path, stats] = [join(folder, name), lstatSync(join(root, folder, name))];
    if (stats.isDirectory()) return name === '.git' ? [] : Object.entries(treeOf(root, path));
    return [
      [
        path,
        stats.isSymbolicLink()
          ? `-> ${readlinkSync(join(root, path))}`
          : `${stats.mode.toString(8)} ${readFileSync(join(root, path), 'hex')}`,
      ],
    ];
  });
  return Object.fromEntries(entries);
}

export async function rewindFiles(box: Sandbox, to: number, ...more: string[]) {
  const { code, stdout, stderr } = await box.cli([
    'rewind',
    '--files-only',
    '--json',
    '--yes',
    '--force',
    '--to',
    `${to}`,
    ...more,
  ]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

export type Agent = ReturnType<typeof claudeHooks>;

/** Step 1 is the prompt, so the work begins at step 2. */
export async function session(files: Files, work: (agent: Agent, box: Sandbox) => Promise<unknown>) {
  const box = sandbox(files);
  const agent = claudeHooks(box, { approve: true });
  await agent.prompt('Do the work');
  const start = treeOf(box.root);
  await work(agent, box);
  await agent.stop('I have stopped.');
  return { box, agent, start };
}

/** Claude Code's hooks without a process each, for the many calls of a property test. */
export function hooksInProcess(box: Sandbox, session = 's') {
  const settings = mergeSettings({ checkpoints: { deadlineMs: 60_000, maxFileMegabytes: 0.01 } });
  return (fields: object) => {
    const call = claudeCodeLive.readHook({ session_id: session, cwd: box.root, ...fields }, {});
    const where = { host: box.host, project: findProject(box.host), settings };
    const hook = { agentName: 'claude-code', agent: claudeCodeLive, firing: { mark: randomUUID(), isRetry: false } };
    return call && new LiveSession({ ...where, start: where.project, ...hook, call }).handle();
  };
}
