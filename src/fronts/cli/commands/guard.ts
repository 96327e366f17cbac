import { type Command, Option } from 'commander';
import { messageOf, UserError } from '../../../base/system/errors.ts';
import { withinTime } from '../../../base/system/time-limit.ts';
import { shellQuote } from '../../../base/text/plain.ts';
import { Engine } from '../../../engine/engine.ts';
import type { CallEvent } from '../../../events/event.ts';
import type { Finding } from '../../../events/finding.ts';
import type { Dialect } from '../../../evidence/shell/dialect.ts';
import { walkShell } from '../../../evidence/shell/walk.ts';
import { examine, probesFor } from '../../../watch/examine.ts';
import { here } from '../context.ts';
import { failOnAlarms, formatFinding, print, printError, printJson } from '../output.ts';

const WALK_MS = 1000;
const EXAMPLE = "stopdigging guard -- 'git clean -fdx'";
/** Text that is handed to a shell is read as that shell's. */
const STARTERS: Record<Dialect, string> = { bash: 'bash -c', powershell: 'pwsh -Command', cmd: 'cmd /c' };

export function define(command: Command): void {
  command
    .argument('[command...]', 'the shell text, in quotes; "-" reads it from standard input')
    .addOption(
      new Option('--shell <shell>', 'the shell that it is written for (default: told from the text)').choices(
        Object.keys(STARTERS),
      ),
    )
    .option('--json', 'print {findings}')
    .addHelpText(
      'after',
      `\nThe command is never run. Exit status 1 means that it would be held.\n\nExample:\n  ${EXAMPLE}`,
    )
    .action(async (words: string[], { json, shell }: { json?: boolean; shell?: Dialect }) => {
      if (words.length === 0)
        throw new UserError('There is no command to judge.', `Give one after --, as in: ${EXAMPLE}`);
      const given = await textOf(words);
      // PowerShell and cmd join several words themselves.
      const script = words.length > 1 && shell !== 'bash' ? given : shellQuote(given);
      const text = shell ? `${STARTERS[shell]} ${script}` : given;
      const findings = await judge(text);
      const whole = withinTime(text, WALK_MS, () => walkShell(text, here().host.cwd).complete);
      if (!whole)
        printError('stopdigging: part of this text does not parse as shell, or is too long, and was not judged.');
      if (json) printJson({ findings });
      else if (findings.length) print(findings.map((finding) => formatFinding(finding, 16)).join('\n\n'));
      else print(whole ? 'Nothing found that would be lost.' : 'Nothing found in the rest.');
      failOnAlarms(findings);
    });
}

/** Several words have already been through the user's shell, so each is quoted again. */
async function textOf(words: string[]): Promise<string> {
  if (words.length > 1) return words.map(shellQuote).join(' ');
  if (words[0] !== '-') return words[0] ?? '';
  const { text } = await import('node:stream/consumers');
  return text(process.stdin);
}

/** As the first call of a live session would be judged. */
async function judge(command: string): Promise<Finding[]> {
  const { host, project, settings } = here();
  const { root } = project;
  const call: CallEvent = { type: 'call', id: 'guard', name: 'shell', tool: { kind: 'shell', command, cwd: host.cwd } };
  const live = { host, root, cwd: host.cwd, beforeCall: true, readBlob: () => undefined, ownEdits: new Map() };
  const faults: unknown[] = [];
  const examined = await examine(call, probesFor(settings), {
    settings,
    root,
    live,
    onFault: (fault) => faults.push(fault),
  });
  const findings = new Engine({ session: 'guard', settings, root }).fold(examined);
  if (faults.length && findings.length === 0)
    throw new UserError(
      `The command could not be judged: ${messageOf(faults[0])}`,
      'Check that this works here: git status',
    );
  return findings.map(({ step, onset, lastStep, state, ...finding }) => finding);
}
