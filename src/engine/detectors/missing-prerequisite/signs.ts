import { isInProject } from '../../../base/text/paths.ts';
import type { Tool } from '../../../events/tool.ts';
import { isTestFile } from '../../../evidence/tests/paths.ts';
import type { Context, ResultMoment } from '../detector.ts';

/** Evidence that is suggestive, and short of a finding. Each is a reason to ask the judge. */
export const SIGNS = ['changing-failures', 'workarounds', 'spreading'] as const;
export type Sign = (typeof SIGNS)[number];

const WORKAROUNDS = 2;
const FOLDERS = 4;
const MAX_FOLDERS = 24;
const MAX_CHARACTERS = 20_000;

const WORKAROUND =
  /work[- ]?around|\b(?:hack|hacky|kludge|shim|fixme|for now|temporar(?:y|ily)|hard-?cod(?:e|ed|ing)|bypass|special[- ]case|monkey-?patch)\b|@ts-(?:ignore|nocheck)|eslint-disable|type: ignore|\bas any\b|--legacy-peer-deps|--no-verify|sys\.path\.(?:insert|append)|except(?: Exception)?:\s{1,40}pass\b|catch ?(?:\(\w*\) ?)?\{ ?\}/i;

export type Signs = { workarounds: number; folders: string[]; latest?: { sign: Sign; step: number } };

const looksLikeOne = (text: string): boolean => WORKAROUND.test(text.slice(0, MAX_CHARACTERS));

function addsWorkaround(tool: Tool): boolean {
  if (tool.kind === 'shell') return looksLikeOne(tool.command);
  if (tool.kind !== 'edit') return false;
  return tool.edits.slice(0, 20).some((edit) => {
    if (edit.op === 'replace') return looksLikeOne(edit.new) && !looksLikeOne(edit.old);
    return looksLikeOne(edit.op === 'write' ? edit.content : edit.op === 'insert' ? edit.text : '');
  });
}

function noteWorkaround(signs: Signs, step: number): void {
  if (++signs.workarounds % WORKAROUNDS === 0) signs.latest = { sign: 'workarounds', step };
}

export const noteProse = (signs: Signs, text: string, step: number): void =>
  looksLikeOne(text) ? noteWorkaround(signs, step) : undefined;

export function noteChange(signs: Signs, { call, changed, step }: ResultMoment, { instructions }: Context): void {
  for (const path of changed.slice(0, 10)) {
    const folder = path.split('/').slice(0, -1).slice(-3).join('/').slice(-80);
    if (!isInProject(path) || isTestFile(path) || signs.folders.includes(folder) || signs.folders.length >= MAX_FOLDERS)
      continue;
    if (folder && instructions.at(-1)?.includes(folder)) continue;
    if (signs.folders.push(folder) % FOLDERS === 0) signs.latest = { sign: 'spreading', step };
  }
  if (addsWorkaround(call.tool)) noteWorkaround(signs, step);
}
