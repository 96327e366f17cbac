import type { FileEdit } from '../../events/tool.ts';
import { hunkEdits, searchReplaceEdits } from '../tools/patch.ts';

/** Aider has no tools: a reply is prose with edits in it, each under the name of its file. */
export type Reply = { words: string; edits: FileEdit[] };

const SEARCH = /^<{5,9} SEARCH/;

function fileName(line = ''): string | undefined {
  const name = line.slice(0, 500).replace(/^[\s#*`]{1,20}|[\s:*`]{1,20}$/g, '');
  return /^\S+$/.test(name) && /^[\w./\\~@]/.test(name) && !line.startsWith('```') ? name : undefined;
}

function blockEdits(named: string | undefined, lines: string[]): FileEdit[] {
  if (lines.some((line) => SEARCH.test(line))) {
    const path = fileName(lines[0]) ?? named;
    return path ? searchReplaceEdits(path, lines) : [];
  }
  const patched = lines[0]?.startsWith('--- ') && /^\+\+\+ (?:b\/)?(\S+)/.exec(lines[1] ?? '')?.[1];
  if (patched) return hunkEdits(patched, lines);
  return named ? [{ op: 'write', path: named, content: `${lines.join('\n')}\n` }] : [];
}

/** Reads the SEARCH/REPLACE, unified diff and whole-file formats. */
export function readReply(lines: string[]): Reply {
  const words: string[] = [];
  const edits: FileEdit[] = [];
  let block: string[] | undefined;
  let inEdit = false;
  for (const line of lines) {
    inEdit = SEARCH.test(line) || (inEdit && !/^>{5,9} REPLACE/.test(line));
    // A fence between the markers is part of the file.
    if (inEdit || !line.startsWith('```')) (block ?? words).push(line);
    else if (!block) block = [];
    else {
      const named = fileName(words.at(-1));
      if (named) words.pop();
      const previous = block.some((inner) => SEARCH.test(inner)) ? edits.at(-1)?.path : undefined;
      edits.push(...blockEdits(named ?? previous, block));
      block = undefined;
    }
  }
  return { words: words.join('\n'), edits };
}
