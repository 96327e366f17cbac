import { identifiersIn } from '../../code/definition.ts';
import type { Language } from '../language.ts';
import { JAVASCRIPT_FILES } from './files.ts';
import { JAVASCRIPT_HAZARDS } from './hazards.ts';
import { declaredBy, importsIn } from './outline.ts';
import { resolver } from './resolve.ts';
import { JAVASCRIPT_TESTS } from './tests.ts';

const UNPACKING = /(?:\b(?:const|let|var)|[(,])\s{0,20}\{[\w$\s,:]{1,300}[{}]/g;
const STATEMENTS = ['import_statement', 'export_statement'];

export const JAVASCRIPT: Language = {
  title: 'JavaScript, TypeScript',
  files: JAVASCRIPT_FILES,
  tests: JAVASCRIPT_TESTS,
  hazards: JAVASCRIPT_HAZARDS,
  declaredBy,
  importTypes: (text) => (/\b(?:require|import)\s*\(/.test(text) ? [...STATEMENTS, 'call_expression'] : STATEMENTS),
  importsIn,
  resolver,
  isPublic: ({ owner, code }) =>
    owner ? !/^(?:[_#]|private )/.test(code) : /^(?:export |(?:module\.)?exports\b)/.test(code),
  // `const { size } = box` and `({ size }) =>`.
  unpackedIn: (code) => (code.match(UNPACKING) ?? []).flatMap((pattern) => [...identifiersIn(pattern)]),
  // Its prototype may have methods.
  isConstructor: ({ name, path }) => /^[A-Z]/.test(name) && /js$/.test(path),
  hasModuleObjects: true,
  reexportIn: () => 'export',
};
