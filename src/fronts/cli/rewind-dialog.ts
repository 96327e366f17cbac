import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isCancel, select, text } from '@clack/prompts';
import { execaSync } from 'execa';
import { discardFolder } from '../../base/system/file-system.ts';
import { WINDOWS } from '../../base/system/platform.ts';
import { plain } from '../../base/text/plain.ts';
import { summarise } from '../../engine/timeline.ts';
import { calm } from '../../evidence/tone/calm.ts';
import { defaultStep } from '../../remedies/rewind/rewind.ts';
import type { Recorded } from '../../watch/recorded.ts';
import { colors, print, printError } from './output.ts';
import { formatStep } from './timeline-view.ts';

/** Each of these returns nothing where the user backs out. */
export async function askForStep(recorded: Recorded): Promise<number | undefined> {
  const { steps, header, report } = recorded;
  const width = Math.min(process.stdout.columns || 80, 120) - 30;
  const options = steps.map((step) => {
    const begins = report.findings.find(({ onset, severity }) => onset === step.step && severity !== 'note');
    return {
      value: step.step,
      label: formatStep(summarise(step, header.root), width) + (begins ? colors.yellow(`  ◀ ${begins.detector}`) : ''),
    };
  });
  const initialValue = defaultStep(recorded) ?? steps.findLast(({ prompt }) => prompt)?.step;
  const step = await select({ message: 'Go back to just before which step?', options, initialValue, maxItems: 15 });
  return isCancel(step) ? undefined : step;
}

export async function askForCorrection(): Promise<string | undefined> {
  const answer = await text({
    message: 'What should the agent do differently?',
    placeholder: 'Enter to skip',
    defaultValue: '',
  });
  return isCancel(answer) ? undefined : calm(answer).text;
}

export function printPrompt(prompt: string): void {
  print(`\n${colors.bold('The amended prompt')}\n${plain(prompt).replace(/^/gm, '  ')}\n`);
}

export async function askToGoAhead(
  proposed: string,
  canStart: boolean,
): Promise<{ prompt: string; start: boolean } | undefined> {
  for (let prompt = proposed; ; ) {
    printPrompt(prompt);
    const choice = await select({
      message: 'Go ahead?',
      options: [
        ...(canStart ? [{ value: 'start', label: 'Rewind and start the agent' }] : []),
        { value: 'rewind', label: canStart ? 'Rewind, and I will start it myself' : 'Rewind' },
        { value: 'edit', label: 'Edit the prompt first' },
        { value: 'cancel', label: 'Cancel' },
      ],
    });
    if (isCancel(choice) || choice === 'cancel') return undefined;
    if (choice !== 'edit') return { prompt, start: choice === 'start' };
    prompt = editInEditor(prompt);
  }
}

function editInEditor(prompt: string): string {
  const dir = mkdtempSync(join(tmpdir(), 'stopdigging-prompt-'));
  try {
    writeFileSync(join(dir, 'prompt.md'), `${prompt}\n`);
    // Through the shell, as git does: the user's editor setting may hold arguments.
    const editor = process.env.VISUAL || process.env.EDITOR || (WINDOWS ? 'notepad' : 'vi');
    const { failed } = execaSync(`${editor} "${join(dir, 'prompt.md')}"`, {
      shell: true,
      stdio: 'inherit',
      windowsHide: false,
      reject: false,
    });
    if (failed) printError(`${editor} did not finish, so the prompt is unchanged. To use another editor, set EDITOR.`);
    return (!failed && readFileSync(join(dir, 'prompt.md'), 'utf8').trim()) || prompt;
  } finally {
    discardFolder(dir);
  }
}
