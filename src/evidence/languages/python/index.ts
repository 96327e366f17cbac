import type { Import, Outline } from '../../code/definition.ts';
import type { Language } from '../language.ts';
import { PYTHON_FILES } from './files.ts';
import { PYTHON_HAZARDS } from './hazards.ts';
import { declaredBy, importsIn } from './outline.ts';
import { resolver } from './resolve.ts';
import { PYTHON_TESTS } from './tests.ts';

/** `from . import spa` may import a module. */
const submodule = ({ from, name }: Import): string => from.replace(/(?<!\.)$/, '.') + name;

/** Every function can be imported, so a script that calls its own has no exports to speak of. */
function isScript({ path, definitions: [top, ...definitions] }: Outline): boolean {
  const called = new Set(top?.code.match(/\b\w{1,100}(?=\()/g));
  return path.endsWith('__main__.py') || definitions.some(({ name }) => called.has(name)) || called.has('print');
}

export const PYTHON: Language = {
  title: 'Python',
  files: PYTHON_FILES,
  tests: PYTHON_TESTS,
  hazards: PYTHON_HAZARDS,
  declaredBy,
  importTypes: () => ['import_statement', 'import_from_statement'],
  importsIn,
  resolver,
  isIndented: true,
  emptyStatement: 'pass',
  isPublic: ({ name }) => !name.startsWith('_'),
  hasSelfParameter: true,
  docstringIn: (definition) => /:\s*r?"""([^"]{1,600})/.exec(definition)?.[1],
  moduleHooks: /^__(?:getattr|dir)__$/,
  submodule,
  hasDottedModules: true,
  packageFile: '__init__.py',
  reexportIn: (path) => (path.endsWith('__init__.py') ? 'from' : undefined),
  exportedModules: (_file, reexports) => reexports.map(submodule),
  // A package's `__init__.py` runs before any of its modules.
  alsoLoads: (graph, { path }) => graph.resolve(path, path.endsWith('__init__.py') ? '..' : '.'),
  main: /^if __name__\s*==/m,
  isScript,
};
