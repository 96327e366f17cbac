import type { Definition } from '../../evidence/code/definition.ts';
import { outlineOf } from '../../evidence/code/outline.ts';
import { keepsTestsInline } from '../../evidence/languages/names.ts';
import { isTestSide, testRole } from '../../evidence/tests/paths.ts';
import { type CommandLine, commandText } from '../../store/scratch/process.ts';
import type { Scratch } from '../../store/scratch/scratch.ts';
import type { FileVersion, Variant } from '../../store/scratch/tree.ts';
import { originalSettings } from './settings.ts';

export const asFile = (text: string, mode = 0o100644): FileVersion => ({ content: Buffer.from(text), mode });

/** The text without these spans. Their line breaks stay, so that failures keep their line numbers. */
function without(text: string, spans: readonly { start: number; end: number }[]): string {
  return spans
    .toSorted((a, b) => b.start - a.start)
    .reduce(
      (rest, { start, end }) => rest.slice(0, start) + rest.slice(start, end).replace(/[^\n]/g, '') + rest.slice(end),
      text,
    );
}

async function inlineTests(path: string, text: string): Promise<Definition[]> {
  const definitions = (await outlineOf(path, text))?.definitions ?? [];
  const isForTests = ({ kind, code }: Definition): boolean =>
    kind === 'test' || /^(?:#\[[^\n]*\s+)*?#\[cfg\((?:all\()?test\b/.test(code.slice(0, 1000));
  return definitions.filter((found) => found.parent?.kind === 'file' && isForTests(found));
}

/** For tests inside a source file: the new file, with the old file's test modules. */
async function withOriginalInlineTests(path: string, before: string, now: string): Promise<string> {
  const [old, present] = [await inlineTests(path, before), await inlineTests(path, now)];
  const textOf = (source: string, items: Definition[]): string =>
    items.map(({ start, end }) => source.slice(start, end)).join('\n');
  if (textOf(before, old) === textOf(now, present)) return now;
  return `${without(now, present).trimEnd()}\n\n${textOf(before, old)}\n`;
}

/** The variant with the base's tests, snapshots and runner settings, and the present code. */
export async function originalVariant(scratch: Scratch, base: Variant, command: CommandLine): Promise<Variant> {
  const named = new Set(commandText(command).split(/[\s;&|'"]+/));
  const isNamed = (path: string): boolean => [...named].some((word) => `/${word}`.endsWith(`/${path}`));
  const variant = new Map<string, FileVersion | null>();
  for (const [path, before] of base) {
    const now = scratch.read(path);
    const [beforeText, nowText] = [before?.content.toString(), now?.content.toString()];
    const role = testRole(path);
    let text = nowText;
    // The command could not start without a new file that it names.
    if (!before && isNamed(path)) continue;
    if (isTestSide(path) || role === 'ci') variant.set(path, before);
    else if (role === 'settings') text = originalSettings(path, beforeText, nowText, named);
    else if (keepsTestsInline(path) && nowText !== undefined && beforeText !== undefined) {
      text = await withOriginalInlineTests(path, beforeText, nowText);
    }
    if (text !== nowText) variant.set(path, text === undefined ? null : asFile(text, (before ?? now)?.mode));
  }
  return variant;
}
