// What our plugin inside an agent asks. It is no command for people, but plugins from every release call it.
import { Argument, type Command } from 'commander';
import { takeHandoff } from '../../../remedies/rewind/handoff.ts';
import { isPaused } from '../../../watch/pause.ts';
import { statusLine } from '../../../watch/status-line.ts';
import { here } from '../context.ts';
import { printJson } from '../output.ts';

export function define(command: Command): void {
  command
    .addArgument(new Argument('<question>').choices(['state', 'handoff']))
    .argument('<session>')
    .action(async (question: string, session: string) => {
      const { project, settings } = await here();
      if (question === 'handoff') return printJson(takeHandoff(project, session));
      const { hostilePrompts, mode, detectors, unattended } = settings;
      const acts =
        mode !== 'observe' &&
        unattended !== true &&
        (detectors['hostile-prompt'] ?? 'on') === 'on' &&
        !isPaused(project);
      const line = statusLine(project, settings, session);
      printJson({
        line: line && line !== 'paused' ? `${line} · /stopdigging:status` : line,
        rewritesPrompts: acts && hostilePrompts === 'rewrite',
      });
    });
}
