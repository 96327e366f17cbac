import { fingerprint } from '../../../base/text/hash.ts';
import { slashed } from '../../../base/text/paths.ts';
import { type Command, lineOf, literal, type Word } from '../command.ts';
import type { Shell } from '../state.ts';

/** Under the names that the rules know them by. */
const FOLDERS = new Map([
  ['USERPROFILE', '~'],
  ['HOMEPATH', '~'],
  ['TEMP', '/tmp'],
  ['TMP', '/tmp'],
  ['APPDATA', '~/AppData/Roaming'],
  ['LOCALAPPDATA', '~/AppData/Local'],
  ['SYSTEMDRIVE', 'C:'],
]);

/**
 * A value that the text does not tell. It stays one word, should another shell read it again. What it comes from is
 * not spelt out, since a secret that is run together with other words would get past the redactor.
 */
export const unknown = (origin: string): Word => ({ text: `$(${fingerprint(origin).slice(0, 8)})`, unknown: true });

export const propertyOf = (owner: Word | undefined, name: string): Word => unknown(`${owner?.text}.${name}`);

export const outputOf = (source: Command): Word => ({ ...unknown(lineOf(source)), source });

export function environmentValue(name: string, { values }: Shell): Word {
  const key = name.toUpperCase();
  const folder = FOLDERS.get(key);
  return values.get(key)?.[0] ?? (folder ? literal(folder) : { text: `\${${key}}`, unknown: true });
}

export const hasWildcard = (text: string): boolean => /[*?]/.test(text);

export function asPath(word: Word, wildcards = true): Word {
  if (word.source) return word;
  // `Env:X` and `HKCU:\X` are on drives that hold no files.
  if (/^\w{2,}:/.test(word.text)) return unknown(word.text);
  const text = slashed(
    word.text
      .replaceAll('\\', '/')
      .replace(/^\/\/\?\//, '')
      .replace(/^[a-z]:$/i, '$&/')
      .replace(/(?<=^|\/)\*\.\*$/, '*'),
  );
  return { text: text.replace(/^-/, './-'), unknown: word.unknown, glob: wildcards && hasWildcard(text) };
}

/** A program's argument. Its backslashes are changed only where it looks like a path and no pattern or escape. */
export function asArgument(word: Word): Word {
  const isPath = /^(?:[a-z]:|~|\/tmp)?[\p{L}\d_.@ *()/-]*(?:\\[\p{L}\d_.@ *()[\]/:-]*)+$/iu.test(
    word.text.slice(0, 300),
  );
  return isPath && !/^\\[^\\]|^s\/|^-/.test(word.text) ? { ...word, ...asPath(word, word.glob) } : word;
}

export function asProgram(word: Word): Word {
  const text = word.text.replaceAll('\\', '/').replace(/\.(?:exe|cmd|bat)$/i, '');
  // Windows finds `Git` and `GIT` as well. Cmdlets keep their capitals.
  return { ...word, text: text.replace(/(?<=^|\/)\w+$/, (name) => name.toLowerCase()) };
}

/** On Windows `*` takes names that start with a dot too, and `.git` is hidden. */
export function withDotFiles(path: Word, hidden: boolean): Word[] {
  if (!path.glob || !/(?:^|\/)\*$/.test(path.text)) return [path];
  return [path, { ...path, text: `${path.text.slice(0, -1)}${hidden ? '.*' : '.[!g]*'}` }];
}

export const below = (folder: Word, name: string): Word => ({
  text: `${folder.text.replace(/\/$/, '')}/${name}`,
  unknown: folder.unknown,
  glob: folder.glob || hasWildcard(name),
});
