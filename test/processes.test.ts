import { expect, onTestFinished, test } from 'vitest';
import { agentPid } from '../src/agents/live/process.ts';
import { FROM_PS } from '../src/base/system/processes.ts';
import { eventually } from './support/receiver.ts';
import { sandbox } from './support/sandbox.ts';

test('ps tells what /proc would, and the agent is found behind its shells', async () => {
  const script = 'sh -c \'echo $$; read line < "$0"; :\' "$0"; :';
  const box = sandbox();
  await box.run('mkfifo', ['gate']);
  const { child, seen, done } = box.start('sh', ['-c', script, 'gate']);
  onTestFinished(async () => void (await Promise.all([box.run('sh', ['-c', 'echo > gate']), done])));
  await eventually(() => expect(seen.stdout).toMatch(/^\d+\n/));
  const inner = Number(seen.stdout);
  expect(FROM_PS.nameAndParentOf(inner)).toEqual({ name: expect.stringMatching(/sh$/), parent: child.pid });
  expect(FROM_PS.commandLineOf(inner).join(' ')).toBe('sh -c echo $$; read line < "$0"; : gate');
  expect(agentPid(inner)).toBe(process.pid);
});
