import { type Definition, headOf } from '../../code/definition.ts';
import type { Language } from '../language.ts';
import { RUST_FILES } from './files.ts';
import { RUST_HAZARDS } from './hazards.ts';
import { declaredBy, importsIn, itemWrappers } from './outline.ts';
import { resolver } from './resolve.ts';
import { declaredWith, SCATTERED } from './scattered.ts';
import { RUST_TESTS } from './tests.ts';

const isPublic = (definition: Definition): boolean =>
  /^\s*pub (?!\()/m.test(headOf(definition)) || definition.parent?.kind === 'type';

export const RUST: Language = {
  title: 'Rust',
  files: RUST_FILES,
  tests: RUST_TESTS,
  hazards: RUST_HAZARDS,
  declaredBy,
  importTypes: () => ['use_declaration'],
  importsIn,
  resolver,
  wrappersIn: (root, text) => (/\w! ?\{/.test(text) ? itemWrappers(root) : []),
  isPublic,
  hasSelfParameter: true,
  scattered: SCATTERED,
  submodule: ({ from, name }) => `${from}::${name}`,
  reexportIn: () => 'pub use',
  exportedModules: ({ definitions }) =>
    definitions.filter((found) => found.kind === 'group' && isPublic(found)).map(({ name }) => `self::${name}`),
  loadedWith: declaredWith,
  main: /^(?:pub )?(?:async )?fn main\(/m,
};
