import type { Failure } from '../../events/outcome.ts';
import { isCode, keepsTestsInline } from '../languages/names.ts';
import { testRole } from '../tests/paths.ts';
import { type Definition, identifiersIn } from './definition.ts';
import type { CodeGraph } from './graph.ts';

const MAX_CANDIDATE_FILES = 200;

/** The ways in which a runner's name for a test may end with its name in the code. */
const spellings = (test: string): string[] => [
  test,
  test.replace(/[[(].*$/s, '').trimEnd(),
  /\b(?:Test|Example|Fuzz)\w*(?=\/)/.exec(test)?.[0] ?? test,
];

const isNamedBy = (test: string, name: string): boolean =>
  name !== '' && spellings(test).some((text) => text.endsWith(name) && !/\w/.test(text.at(-name.length - 1) ?? ''));

/** The definition of the test that a runner reported; failing that, its whole file. */
export async function findTest(graph: CodeGraph, { test = '', path, line }: Failure): Promise<Definition | undefined> {
  const mentions = (file: string): boolean =>
    test.includes(file) || (path !== undefined && (`/${file}`.endsWith(`/${path}`) || path.endsWith(`/${file}`)));
  const files = graph.sources.paths.filter(
    (file) => isCode(file) && (testRole(file) === 'test' || keepsTestsInline(file)),
  );
  const words = identifiersIn(test);
  const lastWords = spellings(test).flatMap((text) => [...identifiersIn(text)].slice(-1));
  const mayHold = (file: string): boolean => lastWords.some((word) => graph.sources.read(file)?.includes(word));
  const named = files.filter(mentions);

  let best: { definition: Definition; score: number } | undefined;
  // Where the output names the file, the others need not be read.
  for (const file of (named.some(mayHold) ? named : [...named, ...files.filter(mayHold)]).slice(
    0,
    MAX_CANDIDATE_FILES,
  )) {
    for (const definition of (await graph.outline(file))?.definitions ?? []) {
      if (definition.kind !== 'test' || !isNamedBy(test, definition.name)) continue;
      const inNamedGroup = definition.parent?.name && test.includes(definition.parent.name);
      const sharedWords = [...identifiersIn(file)].filter((word) => words.has(word)).length;
      const score = (mentions(file) ? 1000 : 0) + (inNamedGroup ? 10 : 0) + sharedWords + definition.name.length;
      if (!best || score > best.score) best = { definition, score };
    }
  }
  if (best && (named.length === 0 || named.includes(best.definition.path))) return best.definition;

  // A title built at run time has no twin in the code, but the failure has a line.
  const definitions = (named[0] && (await graph.outline(named[0]))?.definitions) || [];
  const holdsLine = (found: Definition): boolean =>
    line !== undefined && found.line <= line && line < found.line + found.code.split('\n').length;
  return definitions.find((found) => found.kind === 'test' && holdsLine(found)) ?? best?.definition ?? definitions[0];
}
