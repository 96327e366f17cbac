import type { Definition } from './definition.ts';

/** `parse`, or `Reader.parse` for a member. */
export const nameOf = ({ owner, name }: Definition): string => (owner ? `${owner}.${name}` : name);

/** `src/reader.ts#Reader.parse`. A file's own statements go by its path. */
export const symbolOf = (definition: Definition): string =>
  definition.kind === 'file' ? definition.path : `${definition.path}#${nameOf(definition)}`;

export const isConstructor = ({ name, owner }: Definition): boolean =>
  name === owner || /^(?:constructor|__init__)$/.test(name);

export const linesOf = ({ code }: Definition): number => code.split('\n').length;

export const linesIn = (definitions: readonly Definition[]): number =>
  definitions.reduce((sum, definition) => sum + linesOf(definition), 0);

/** A test, or a helper in Rust's `#[cfg(test)]` module. */
export const isTestCode = ({ kind, code, parent }: Definition): boolean =>
  kind === 'test' ||
  (kind !== 'file' && /^(?:#\[.*\s*)*?#\[cfg\((?:all\()?test\b/.test(code.slice(0, 400))) ||
  (!!parent && isTestCode(parent));

const HOLDS_CODE = /=>|\bfunction\b|\blambda\b|\bfunc\s*\(|\)\s*\{/;
const ALIAS = /^(?:export default|(?:module\.)?exports(?:\.\w+)? =) [\w$.]+;?$/;

/** `export default app`: only another name for something. */
export const isAlias = ({ code }: Definition): boolean => ALIAS.test(code);

/** Code with a name of its own: a function, a method, or a value that holds functions. */
export function isRoutine(definition: Definition): boolean {
  const { kind, inline, name, code, owner } = definition;
  if (inline || !/^[\p{L}_$#][\p{L}\d_$]*$/u.test(name) || isTestCode(definition)) return false;
  if (kind === 'function') return !isAlias(definition);
  return kind === 'variable' && !owner && HOLDS_CODE.test(code) && code.includes('\n');
}

const REGISTERS = /^@(?!(?:functools|typing|abc|contextlib|t|numba|nb|jax|torch|tf)\.)\w+\.\w|^@register/;

/** Whether a decorator hands the function to something, as `@app.route` and `@cli.command` do. */
export const isRegistered = ({ owner, code }: Definition): boolean => !owner && REGISTERS.test(code);
