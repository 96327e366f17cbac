import type { Language } from '../languages/language.ts';
export type Declared = {
  name: string;
  /** A `group` is a suite, an inline module or an `impl` block. */
  kind: 'file' | 'group' | 'type' | 'function' | 'variable' | 'test';
  /** The type of which it is a member. */
  owner?: string;
};

/** One name that a file takes from another module. */
export type Import = {
  /** The module, as the language spells it. */
  from: string;
  /** The name there: `*` for the module as a whole, `default` for JavaScript's default export. */
  name: string;
  /** The name here. Undefined where all the module's names become visible. */
  as?: string;
  /** The statement, where it does nothing but import. */
  statement?: { start: number; end: number };
  /** Where an expression loads the module without naming it, as in `load: () => import('./a.js')`. */
  loadedAt?: number;
};

export type Definition = Declared & {
  path: string;
  /** The class, suite or inline module around it. Undefined only for the file itself. */
  parent?: Definition;
  /** Offsets in the text, with its decorators and attributes. */
  start: number;
  end: number;
  line: number;
  /** Written inside the arguments of a call, as a callback's own variables are. */
  inline?: boolean;
  /** Its text, with comments, strings, imports and inner definitions blanked out. Offsets and lines are kept. */
  code: string;
};

/** `definitions` starts with the file itself, which holds the statements that run on import. */
export type Outline = {
  path: string;
  language: Language;
  grammar: string;
  text: string;
  definitions: Definition[];
  imports: Import[];
  /** Its own names by the other names under which it exports them: `export { a as b }`, `module.exports = { b: a }`. */
  renamed: Map<string, string>;
  /** With a syntax error, or syntax that is newer than our grammar, definitions may be missing. */
  hasError: boolean;
};

export const identifiersIn = (code: string): Set<string> => new Set(code.match(/[\p{L}_$][\p{L}\d_$]*/gu));

export const headOf = ({ code, name }: Definition): string =>
  code.slice(0, Math.max(code.indexOf(name), 0) + name.length);
