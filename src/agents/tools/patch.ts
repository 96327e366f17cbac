import type { FileEdit } from '../../events/tool.ts';

/**
 * One `replace` for each hunk of a diff of one file. `markerWidth` is 2 where a space follows each line's marker.
 * Lines that are part of no hunk, such as the `---` and `+++` headers, are passed over.
 */
export function hunkEdits(path: string, lines: string[], markerWidth = 1): FileEdit[] {
  const edits: FileEdit[] = [];
  let before: string[] = [];
  let after: string[] = [];
  const close = (): void => {
    const [old, text] = [before.join('\n'), after.join('\n')];
    if (old !== text) edits.push({ op: 'replace', path, old, new: text });
    [before, after] = [[], []];
  };
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  const hasHeader = /^(?:--- |diff |Index: )/.test(lines[0] ?? '') && firstHunk > 0;
  const end = lines.findLastIndex((line) => line !== '') + 1;
  for (const line of lines.slice(hasHeader ? firstHunk : 0, end)) {
    const marker = line[0] ?? ' ';
    if (marker === '@') close();
    if (marker === ' ' || marker === '-') before.push(line.slice(markerWidth));
    if (marker === ' ' || marker === '+') after.push(line.slice(markerWidth));
  }
  close();
  return edits;
}

/** The edits of one file's changes, with its move, if any, last. */
export function updateEdits(path: string, lines: string[], movedTo?: string): FileEdit[] {
  const edits = hunkEdits(path, lines);
  if (movedTo) edits.push({ op: 'move', path, to: movedTo });
  return edits.length > 0 ? edits : [{ op: 'unknown', path }];
}

/** The edits of a `*** Begin Patch` text, which several agents share. */
export function patchEdits(patch: string): FileEdit[] {
  const files: { verb: string; path: string; lines: string[]; movedTo?: string }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    if (line.startsWith('*** End Patch')) break;
    const [, verb, path = ''] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/.exec(line) ?? [];
    const file = files.at(-1);
    if (verb === 'Move to' && file) file.movedTo = path.trim();
    else if (verb) files.push({ verb, path: path.trim(), lines: [] });
    else file?.lines.push(line);
  }
  return files.flatMap(({ verb, path, lines, movedTo }): FileEdit[] => {
    if (verb === 'Delete File') return [{ op: 'delete', path }];
    if (verb !== 'Add File') return updateEdits(path, lines, movedTo);
    const added = lines.filter((line) => line.startsWith('+'));
    return [{ op: 'write', path, content: added.map((line) => `${line.slice(1)}\n`).join('') }];
  });
}

/** The edits of SEARCH/REPLACE blocks for one file, with either style of marker. */
export function searchReplaceEdits(path: string, lines: string[]): FileEdit[] {
  const edits: FileEdit[] = [];
  let sides: string[][] = [];
  for (const line of lines) {
    if (/^[<-]{3,9} SEARCH>?\s*$/.test(line)) sides = [[]];
    else if (sides.length === 1 && /^={3,9}\s*$/.test(line)) sides.push([]);
    else if (sides.length === 2 && /^[>+]{3,9} REPLACE>?\s*$/.test(line)) {
      const [old = '', text = ''] = sides.map((side) => side.join('\n'));
      // Searching for nothing adds to the file, or creates it.
      edits.push(old ? { op: 'replace', path, old, new: text } : { op: 'insert', path, line: 0, text });
      sides = [];
    } else sides.at(-1)?.push(line);
  }
  return edits;
}
