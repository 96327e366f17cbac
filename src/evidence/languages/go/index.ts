import { anyOf, type Hazard } from '../../code/hazard.ts';
import type { Language } from '../language.ts';
import { GO_FILES } from './files.ts';
import { GO_HAZARDS } from './hazards.ts';
import { declaredBy, importsIn } from './outline.ts';
import { resolver } from './resolve.ts';
import { GO_TESTS } from './tests.ts';

/** Methods that the standard library calls through its interfaces. */
const STANDARD =
  /^(?:Error|Unwrap|Is|As|GoString|Format|Read|ReadAt|ReadFrom|Write|WriteTo|Seek|Close|Len|Less|Swap|Push|Pop|ServeHTTP|RoundTrip|Scan|Value|LogValue|(?:Unm|M)arshal[A-Z]\w*)$/;

/** Ranging over a variable that is declared as a map. */
function mapOrderIn(code: string): Hazard[] {
  const maps = [...code.matchAll(/\b(\w{1,60}) +(?::?= *)?(?:make\()?map\[/g)].map((match) => match[1] ?? '');
  const pattern = new RegExp(`\\brange (?:\\w+\\.)*${anyOf(maps)}\\b`);
  return GO_HAZARDS.filter(({ kind }) => kind === 'ordering').map((hazard) => ({ ...hazard, pattern }));
}

export const GO: Language = {
  title: 'Go',
  files: GO_FILES,
  tests: GO_TESTS,
  hazards: GO_HAZARDS,
  declaredBy,
  importTypes: () => ['import_spec'],
  importsIn,
  resolver,
  isPublic: ({ name }) => /^\p{Lu}/u.test(name),
  moduleHooks: /^init$/,
  runsUnnamed: ({ name }) => STANDARD.test(name),
  isFolderOneScope: true,
  blankImport: (module) => `_ "${module}"`,
  alsoLoads: (graph, { path }) => graph.neighbours(path),
  main: /^func main\(\)/m,
  hazardsIn: mapOrderIn,
};
