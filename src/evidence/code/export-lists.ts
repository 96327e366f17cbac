import { pastBracket } from './brackets.ts';

/** Where top-level statements list names for export: `export { a }` and `module.exports = { a }`. */
export const exportLists = (code: string): { start: number; end: number }[] =>
  [...code.matchAll(/\b(?:export\s*|module\.exports\s*=\s*(?:Object\.freeze\()?)\{/g)].map(({ index, 0: opening }) => ({
    start: index,
    end: pastBracket(code, index + opening.length - 1),
  }));

const RENAMING = /(?<![\w$])([\w$]+)(\s+as\s+|\s*:\s*)([\w$]+)/g;

/** The inner name for each outer one that differs from it. */
export const renamedIn = (code: string): Map<string, string> =>
  new Map(
    exportLists(code)
      .flatMap(({ start, end }) => [...code.slice(start, end).matchAll(RENAMING)])
      .map(([, left = '', link = '', right = '']) => (link.includes(':') ? [left, right] : [right, left])),
  );
