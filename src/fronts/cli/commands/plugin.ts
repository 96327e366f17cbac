// What our plugin inside an agent asks. It is no command for people, but plugins from every release call it.
import { Argument, type Command } from 'commander';
import { lateVerdict } from '../../../engine/policy/messages.ts';
import { takeHandoff } from '../../../remedies/rewind/handoff.ts';
import { awaitLateAlarm } from '../../../watch/judge/late.ts';
import { isPaused } from '../../../watch/pause.ts';
import { statusLine } from '../../../watch/status-line.ts';
import { here } from '../context.ts';
import { printJson } from '../output.ts';
import { withSession } from '../session-context.ts';
import { spell } from '../spelling.ts';

export function define(command: Command): void {
  command
    .addArgument(new Argument('<question>').choices(['state', 'handoff', 'verdict']))
    .argument('<session>')
    .action(async (question: string, session: string) => {
      if (question === 'handoff') return printJson(takeHandoff(here().project, session));
      const where = withSession(session);
      const { project, settings } = where;
      if (question === 'verdict') {
        const alarm = await awaitLateAlarm(where, session);
        return printJson({ toUser: alarm && lateVerdict(alarm, spell) });
      }
      const { hostilePrompts, mode, detectors, unattended } = settings;
      const acts =
        mode !== 'observe' &&
        unattended !== true &&
        (detectors['hostile-prompt'] ?? 'on') === 'on' &&
        !isPaused(project);
      const line = statusLine(project, settings, session);
      printJson({
        line: line && line !== 'paused' ? `${line} · /stopdigging:status` : line,
        hasJudge: Boolean(settings.judge),
        rewritesPrompts: acts && hostilePrompts === 'rewrite',
      });
    });
}
