// What a file's name says of its language. The descriptors use it too, so it imports none of them.

import { GO_FILES } from './go/files.ts';
import { JAVA_FILES } from './java/files.ts';
import { JAVASCRIPT_FILES } from './javascript/files.ts';
import type { LanguageFiles } from './language.ts';
import { PYTHON_FILES } from './python/files.ts';
import { RUST_FILES } from './rust/files.ts';

const LANGUAGE_FILES = [JAVASCRIPT_FILES, PYTHON_FILES, GO_FILES, RUST_FILES, JAVA_FILES];

const extensionOf = (path: string): string => /\.(\w+)$/.exec(path.slice(-8))?.[1] ?? '';

export function filesOf(path: string): LanguageFiles | undefined {
  const extension = extensionOf(path);
  return LANGUAGE_FILES.find(({ grammars }) => Object.hasOwn(grammars, extension));
}

export const grammarOf = (path: string): string | undefined => filesOf(path)?.grammars[extensionOf(path)];

/** Whether it is in a language that we can parse. */
export const isCode = (path: string): boolean => filesOf(path) !== undefined;

export const keepsTestsInline = (path: string): boolean => filesOf(path)?.inlineTests !== undefined;

/** Where the tests inside a source file begin, or -1. */
export function inlineTestsStart(path: string, text: string): number {
  const start = filesOf(path)?.inlineTests?.start;
  return start ? text.search(start) : -1;
}
