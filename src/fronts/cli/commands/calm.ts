import { isUtf8 } from 'node:buffer';
import type { Command } from 'commander';
import { UserError } from '../../../base/system/errors.ts';
import { findProject } from '../../../base/system/project.ts';
import { decodeText } from '../../../base/text/encoding.ts';
import { plain } from '../../../base/text/plain.ts';
import { type Calmed, calm } from '../../../evidence/tone/calm.ts';
import { loadSettings } from '../../../store/settings/load.ts';
import { currentHost } from '../context.ts';
import { print, printError, printJson } from '../output.ts';
import { reworded } from '../reworded.ts';

const MAX_MEGABYTES = 16;
const EXAMPLE = "echo 'You idiot, the port is 8080' | stopdigging calm";

async function readPrompt(): Promise<string> {
  if (process.stdin.isTTY) printError('Type or paste the prompt, then press Ctrl-D on a new line.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20)
      throw new UserError(`The prompt is larger than ${MAX_MEGABYTES} MB.`, `Pipe in only the prompt: ${EXAMPLE}`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const text = decodeText(bytes);
  // Invalid bytes are refused, because replacing them would change the names in the prompt.
  if (text.includes('\0') || (text.includes('\ufffd') && !isUtf8(bytes)))
    throw new UserError('The input is not UTF-8 text.', `Convert it, or pipe in the prompt itself: ${EXAMPLE}`);
  return text;
}

async function calmed(original: string): Promise<Calmed> {
  const { hostile, text: draft } = calm(original);
  // A model would have to make up a request where none is left.
  if (!hostile || !draft) return { hostile, text: draft };
  const host = currentHost();
  // The rules need no settings, so a fault in those is no reason to refuse.
  const { settings } = loadSettings(host, findProject(host));
  return { hostile, text: await reworded({ host, settings }, { kind: 'prompt', original, draft }) };
}

export function define(command: Command): void {
  command
    .argument('[text...]', 'the prompt (default: standard input)')
    .option('--json', 'print {hostile, text}')
    .addHelpText(
      'after',
      `\nIt deletes abuse and demands for an apology, and lowers shouting. Any other\nprompt is printed unchanged. Where a judge is set it rewords a hostile one,\nunless it loses a path, a name or a number.\n\nExamples:\n  stopdigging calm 'Apologize, then restore a.ts'\n  ${EXAMPLE}`,
    )
    .action(async (words: string[], { json }: { json?: boolean }) => {
      const prompt = words.length ? words.join(' ') : await readPrompt();
      if (!prompt.trim())
        throw new UserError('There is no prompt.', `Give it as an argument, or pipe it in: ${EXAMPLE}`);
      if (json) return printJson(await calmed(prompt));
      const { text } = await calmed(plain(prompt.replace(/\r\n?/g, '\n')));
      if (text) print(text.replace(/\n$/, ''));
      else printError('Nothing is left without the heat. Say what went wrong, and what you want instead.');
    });
}
