import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { faultsSince } from '../../src/base/system/faults.ts';
import { findProject } from '../../src/base/system/project.ts';
import { journalPath, readJournal } from '../../src/store/journal/journal.ts';
import { type Answer, hookArguments } from './claude-hooks.ts';
import type { Sandbox } from './sandbox.ts';

export const SESSION = 'session-1';

/** The built hook under an agent's name, with a transcript for the test to write as the agent would. */
export function hookOf(box: Sandbox, agent: string) {
  const transcript = join(box.home, 'transcripts/main.jsonl');

  function record(row: object, path = transcript) {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, `${JSON.stringify({ timestamp: new Date().toISOString(), ...row })}\n`);
  }

  /** Gives each line of the answer. */
  async function exchange(payload: object, env: Record<string, string> = {}): Promise<NonNullable<Answer>[]> {
    const input = JSON.stringify(payload);
    const { code, stdout, stderr } = await box.run('/bin/sh', hookArguments(agent), { input, env });
    expect({ code, stderr, faults: faultsSince(box.host, 0) }).toEqual({ code: 0, stderr: '', faults: [] });
    return stdout ? stdout.split('\n').map((line) => JSON.parse(line)) : [];
  }

  async function send(event: string, fields: object = {}): Promise<Answer> {
    const common = { session_id: SESSION, transcript_path: transcript, cwd: box.root, hook_event_name: event };
    const [answer, ...more] = await exchange({ ...common, timestamp: new Date().toISOString(), ...fields });
    expect(more).toEqual([]);
    return answer;
  }

  const journalled = (type: string) =>
    readJournal(journalPath(findProject(box.host), agent, SESSION)).records.filter((row) => row.type === type);
  const status = async () => JSON.parse((await box.cli(['status', '--json'])).stdout);
  return { transcript, record, exchange, send, journalled, status };
}

/** Work that no commit has, and a command that would throw it away. */
export function uncommittedWork(box: Sandbox) {
  box.commit({ 'plan.md': 'A plan.\n' });
  box.write({ 'plan.md': 'A day of work.\n'.repeat(40) });
  return 'git checkout -- plan.md';
}
