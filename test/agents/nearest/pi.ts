import { join } from 'node:path';
import { expect } from 'vitest';
import { SUBTASK } from '../rigs/driver.ts';
import { PI_PACKAGE } from '../rigs/pi.ts';
import { digging, type Story } from '../stories.ts';

export const PI: Record<string, Partial<Story>> = {
  // pi has no subagents. The example extension in its package starts another pi, which names no parent.
  'Digging subagent': {
    async tell({ box, play, model, status }) {
      const folder = join(box.home, '.pi/agent');
      box.write({
        [join(folder, 'settings.json')]: JSON.stringify({
          extensions: [join(PI_PACKAGE, 'examples/extensions/subagent')],
        }),
        [join(folder, 'agents/worker.md')]: '---\nname: worker\ndescription: Does a task\n---\nDo the task.\n',
      });
      const subagent = [
        { acts: [{ shell: 'echo $PI_SESSION_ID > ../subagent' }] },
        ...digging(3),
        { text: 'It still fails.' },
      ];
      const { sent, report } = await play('Delegate the fix', [{ acts: [{ delegate: `${SUBTASK}: fix the test` }] }], {
        subagent,
      });
      expect(model.lastSent('subagent')).toContain('stopdigging (no-progress)');
      expect(sent).toContain('It still fails.');
      expect(report).toMatchObject({ toolCalls: 1, findings: [] });
      expect((await status(box.read('../subagent').trim())).findings).toMatchObject([{ detector: 'no-progress' }]);
    },
    outcome: () => 'nudged, as a session of its own',
  },
};
