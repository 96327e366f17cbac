import { pathFrom, wordOf } from '../shell/command.ts';
import { editedInPlace } from '../shell/files.ts';
import { walkShell } from '../shell/walk.ts';
import type { ChangedFile } from '../tests/source-change.ts';

/** What a `sed` script matches and what it puts in: `1i text`, `/pattern/a text`, `3s|pattern|text|`. */
function textsOf(script: string): [before: string, after: string] | undefined {
  const rest = script.slice(0, 600).replace(/^(?:\/(?:[^/\\]|\\.)*\/|[\d,$]*)/, '');
  const plain = (text = ''): string => text.replace(/\\(.)/gs, (_, char: string) => (char === 'n' ? '\n' : char));
  if (/^[ia]/.test(rest)) return ['', plain(rest.replace(/^.\\?\s*/, ''))];
  const delimiter = /^s([^\w\s\\])/.exec(rest)?.[1];
  if (!delimiter) return undefined;
  const [, pattern, text] = rest
    .replaceAll(`\\${delimiter}`, '\0')
    .split(delimiter)
    .map((part) => part.replaceAll('\0', delimiter));
  return [plain(pattern), plain(text)];
}

/** Roughly what the `sed -i` commands in a text do, for scripts that are too free to be played exactly. */
export function scriptedEdits(text: string, cwd?: string): ChangedFile[] {
  return walkShell(text, cwd).commands.flatMap((command) => {
    const files = editedInPlace(command);
    if (!files) return [];
    const scripts = command.args.filter((arg) => !arg.startsWith('-') && !files.includes(arg));
    return files.flatMap((file) => {
      const word = wordOf(command, file);
      // Files that `find` hands on are known by its pattern.
      const path = word.source?.args.find((arg) => arg.startsWith('*.')) ?? pathFrom(command.cwd, word).text;
      return scripts.flatMap((script) => {
        const [before, after] = textsOf(script) ?? [];
        return before === undefined || after === undefined ? [] : [{ path, before, after }];
      });
    });
  });
}
