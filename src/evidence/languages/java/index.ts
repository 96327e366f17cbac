import { type Definition, headOf } from '../../code/definition.ts';
import type { Language } from '../language.ts';
import { JAVA_FILES } from './files.ts';
import { JAVA_HAZARDS } from './hazards.ts';
import { declaredBy, importsIn } from './outline.ts';
import { resolver } from './resolve.ts';
import { JAVA_TESTS } from './tests.ts';

/** Methods that the standard library calls through its interfaces. */
const STANDARD =
  /^(?:toString|equals|hashCode|compareTo|iterator|close|finalize|(?:read|write)(?:Object|Resolve|Replace))$/;
const ANNOTATION = /@\w+\([^()]*\)/g;

const isInterface = (type: Definition | undefined): boolean =>
  type?.kind === 'type' && /\binterface /.test(headOf(type));

export const JAVA: Language = {
  title: 'Java',
  files: JAVA_FILES,
  tests: JAVA_TESTS,
  hazards: JAVA_HAZARDS,
  declaredBy,
  importTypes: () => ['import_declaration'],
  importsIn,
  resolver,
  isPublic: (definition) =>
    isInterface(definition.parent)
      ? !/^\s*private /m.test(headOf(definition))
      : /\bpublic\b/.test(definition.code.replace(ANNOTATION, '').split('{', 1)[0] ?? ''),
  hasBareMembers: true,
  runsUnnamed: ({ name }) => STANDARD.test(name),
  loadedWith: async () => [],
  main: /\bstatic\s+void\s+main\s*\(/,
};
