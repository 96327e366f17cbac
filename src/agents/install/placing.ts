import { isDeepStrictEqual } from 'node:util';
import { asArray, asObject, isObject } from '../../base/text/json.ts';
import { parseJsonFile } from '../../base/text/json-file.ts';
import type { Placement } from './installer.ts';
import { addEntry, type JsonPath, missingRoot, removeEntry, replaceValue, valueAt } from './json-edit.ts';
import { addBlock, blockStanding, removeBlock } from './toml-block.ts';

/** A user's own hook may well run `stopdigging diff`; only what `init` wrote names these files. */
const OURS = /stopdigging-(?:hook|status|plugin)/;

/**
 * A file's text, null where there is none, and the containers in it that `init` made. '' is the file itself, and
 * braces are the text that gave an empty file its object.
 */
export type Draft = { text: string | null; created: Set<string> };

const isOurs = (value: unknown, at: string[]): boolean =>
  OURS.test(JSON.stringify(value) ?? '') || (value !== undefined && Boolean(at.at(-1)?.startsWith('stopdigging')));

const same = (a: unknown, b: unknown): boolean =>
  isDeepStrictEqual(JSON.parse(JSON.stringify(a ?? null)), JSON.parse(JSON.stringify(b ?? null)));

/** `taken`: the user has a value of their own there, which stays. */
export function standing(text: string | null, placement: Placement): 'present' | 'outdated' | 'absent' | 'taken' {
  if (text === null) return 'absent';
  if (placement.kind === 'file')
    return text === placement.text ? 'present' : text.includes('stopdigging') ? 'outdated' : 'taken';
  if (placement.kind === 'block') return blockStanding(text, placement.text);
  parseJsonFile(text);
  const found = valueAt(text, placement.at);
  const ours =
    placement.kind === 'item'
      ? asArray(found).filter((item) => isOurs(item, []))
      : [found].filter((value) => isOurs(value, placement.at));
  if (ours.length) return ours.length === 1 && same(ours[0], placement.value) ? 'present' : 'outdated';
  return placement.kind === 'key' && found !== undefined ? 'taken' : 'absent';
}

export function place(draft: Draft, placement: Placement): void {
  const now = standing(draft.text, placement);
  if (now === 'present' || now === 'taken') return;
  if (draft.text === null) draft.created.add('');
  if (placement.kind === 'file') draft.text = placement.text;
  else if (placement.kind === 'block') draft.text = addBlock(draft.text ?? '', placement.text);
  else {
    const { at, value, kind } = placement;
    const root = missingRoot(draft.text ?? '');
    if (root && draft.text !== null) draft.created.add(root);
    let text = (draft.text ?? '') + root;
    const containers = kind === 'item' ? at : at.slice(0, -1);
    for (const [depth, key] of containers.entries()) {
      if (valueAt(text, at.slice(0, depth + 1)) !== undefined) continue;
      text = addEntry(text, at.slice(0, depth), depth === at.length - 1 ? [] : {}, key);
      draft.created.add(at.slice(0, depth + 1).join('/'));
    }
    if (kind === 'key')
      draft.text = now === 'absent' ? addEntry(text, containers, value, at.at(-1)) : replaceValue(text, at, value);
    else {
      // In place where possible: an agent may remember hooks by their position.
      const [only, ...others] = ourEntries(text, at);
      const inPlace = only?.length === at.length + 1 && others.length === 0;
      draft.text = inPlace ? replaceValue(text, only, value) : addEntry(removeOurs(text, at), at, value);
    }
  }
}

/** Our items of a list. Where the user has put a hook of theirs into our group, only our hook within it. */
function ourEntries(text: string, at: string[]): JsonPath[] {
  return asArray(valueAt(text, at)).flatMap((item, index) => {
    if (!isOurs(item, [])) return [];
    const hooks = asArray(asObject(item).hooks);
    if (hooks.every((hook) => isOurs(hook, []))) return [[...at, index]];
    return hooks.flatMap((hook, inner) => (isOurs(hook, []) ? [[...at, index, 'hooks', inner]] : []));
  });
}

const removeOurs = (text: string, at: string[]): string => ourEntries(text, at).reduceRight(removeEntry, text);

/** `recorded` is false where nothing says which containers `init` made; then those that this empties go too. */
export function unplace(draft: Draft, placement: Placement, recorded: boolean): void {
  const now = standing(draft.text, placement);
  if (draft.text === null || now === 'absent' || now === 'taken') return;
  if (placement.kind === 'file') draft.text = null;
  else if (placement.kind === 'block') draft.text = removeBlock(draft.text, placement.text);
  else {
    const { at, kind } = placement;
    let text = kind === 'item' ? removeOurs(draft.text, at) : removeEntry(draft.text, at);
    for (let depth = at.length; depth > 0; depth--) {
      const container = valueAt(text, at.slice(0, depth));
      const isEmpty = (Array.isArray(container) || isObject(container)) && Object.keys(container).length === 0;
      if (isEmpty && (!recorded || draft.created.has(at.slice(0, depth).join('/'))))
        text = removeEntry(text, at.slice(0, depth));
    }
    const root = [...draft.created].find((made) => made.trim() === '{}' && text.endsWith(made));
    draft.text = root ? text.slice(0, -root.length) : text;
  }
  if (draft.created.has('') && /^\s*(\{\s*\})?\s*$/.test(draft.text ?? '')) draft.text = null;
}
