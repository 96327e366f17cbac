import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeGraph } from '../../src/evidence/code/graph.ts';
import { redraft } from '../../src/remedies/map/redraft.ts';
import { asProse } from '../../src/remedies/map/render.ts';
import { parseMap, withHeader } from '../../src/watch/map/document.ts';
import { survey } from '../../src/watch/map/survey.ts';
import { SOLVER } from './support.ts';

const PIECES = [
  '\n',
  '\r\n',
  '## ',
  '```',
  '`',
  '<!--',
  '-->',
  '- Code: ',
  '- Covers: ',
  'a.py#f',
  'src/',
  '_TODO:',
  ' ',
  '[',
  '](x)',
];
const markdown = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'grapheme', maxLength: 6 })), {
    maxLength: 60,
    size: 'max',
  })
  .map((parts) => parts.join(''));

test('references come from lists, wrapped lists and prose, and not from examples, comments or links', () => {
  const map = parseMap(`# Map

Finds a tour. It is quick.

## 1. Load
Uses b.rs#Grid and \`b.rs#Grid::new\`, see https://example.com/c.py#top.
* **Code:** \`./a.py#load\`,
  \`a.py#parse\`
- Covers: \`src/io/\`
<!-- \`a.py#hidden\` -->
~~~
\`a.py#example\`
~~~`);
  expect(map).toMatchObject({ purpose: 'Finds a tour.', stages: [{ title: 'Load', line: 5, end: 9 }] });
  expect(map.references.map(({ path, name, list }) => [path, name, list])).toEqual([
    ['b.rs', 'Grid', undefined],
    ['b.rs', 'Grid.new', undefined],
    ['a.py', 'load', 'code'],
    ['a.py', 'parse', 'code'],
    ['src/io/', undefined, 'covers'],
  ]);
});

test('any text parses, each reference stands on its line, and stages do not overlap', () => {
  fc.assert(
    fc.property(markdown, (text) => {
      const { lines, references, stages } = parseMap(text);
      for (const reference of references) expect(lines[reference.line - 1]).toContain(reference.text);
      for (const [index, { line }] of stages.entries()) expect(line).toBeGreaterThan(stages[index - 1]?.end ?? 0);
    }),
  );
});

test('any entry points survive the header', () => {
  fc.assert(
    fc.property(fc.array(markdown, { minLength: 1 }), markdown, (entries, text) => {
      const header = { entries, maxWords: 10 };
      expect(parseMap(withHeader(withHeader(text, { entries: ['a'], maxWords: 1 }), header)).header).toEqual(header);
    }),
  );
});

test("a model's words add no reference, stage or gap, and hide none", () => {
  fc.assert(
    fc.property(markdown, (answer) => {
      expect(parseMap(`## One\n${asProse(answer, 500)}\n- Code: \`b.py#g\``)).toMatchObject({
        references: [{ text: 'b.py#g' }],
        stages: [{ title: 'One' }],
        gaps: [],
      });
    }),
  );
});

test('a line of prose survives a redraft, wherever it stands and whatever the code has become', async () => {
  const surveyOf = (text: string) => survey(codeGraph({ paths: ['solve.py'], read: () => text }), ['solve.py']);
  const lines = (await redraft('# Map\n', await surveyOf(SOLVER))).split('\n');
  const versions = await Promise.all([SOLVER, SOLVER.replaceAll('improve', 'polish'), 'print(1)'].map(surveyOf));
  await fc.assert(
    fc.asyncProperty(fc.nat(lines.length), fc.nat(2), markdown, async (at, version, words) => {
      const mine = `Mine ${words.replace(/[\r\n]/g, '')}`;
      const text = await redraft(lines.toSpliced(at, 0, mine).join('\n'), versions[version]);
      expect(text.split('\n')).toContain(mine);
    }),
  );
});
