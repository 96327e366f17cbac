import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { ProjectView } from '../../src/fronts/web/model.ts';
import { drawFlowchart } from '../../src/fronts/web/project/flowchart.ts';
import { readMap } from '../../src/fronts/web/project/map.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { measuredProject, serve } from '../support/web.ts';

const fenced = (chart: string) => `\`\`\`mermaid\n${chart}\n\`\`\`\n`;

describe('a flowchart', () => {
  const drawn = (lines: string) => {
    const notices: string[] = [];
    const drawing = drawFlowchart(`graph LR\n${lines}`, notices);
    expect(notices).toEqual([]);
    return { nodes: drawing?.nodes ?? [], json: JSON.stringify(drawing) };
  };

  test.each([
    ['a --> b --> c', 'a b c', 2],
    ['a-->b;b-->c', 'a b c', 2],
    ['a & b --> c', 'a b c', 2],
    ['a -. maybe .-> b', 'a b', 1],
    ['a ==>|"x | y"| b:::hot %% why', 'a b', 1],
    ['read-file[(Disk)] --- next.step{Ready?}', 'read-file next.step', 1],
    ['subgraph g [Frame]\na --> b\nend\ng --> c', 'a b c', 2],
  ])('%s', (line, ids, edges) => {
    const { nodes, json } = drawn(line);
    expect(nodes.map(({ id }) => id).join(' ')).toBe(ids);
    expect(json.match(/"class":"edge"/g)).toHaveLength(edges);
  });

  test('keeps markup as text, and passes on no link, image or colour', () => {
    const { nodes, json } = drawn(
      'a["<img src=x>"] --> b["#quot;x#quot; &lt; y"]; click a "https://example.test"; style b fill:#f00',
    );
    expect(nodes.map(({ lines }) => lines.join(' '))).toEqual(['<img src=x>', '"x" < y']);
    expect(json).not.toMatch(/example\.test|#f00|"tag":"(?:a|img|image)"/);
  });

  test('is drawn whole with any label that a draft can write', () => {
    const label = fc.stringMatching(/^[a-zé0-9_.:-][\w ,.:-]{0,12}[a-z.:-]$/);
    fc.assert(
      fc.property(label, label, (title, edge) => {
        const { nodes } = drawn(`s1["${title}"]\ns2["Next"]\ns1 -->|${edge}| s2`);
        expect(nodes.map(({ id }) => id)).toEqual(['s1', 's2']);
        expect(nodes[0].lines.join('').replaceAll(' ', '')).toBe(title.replaceAll(' ', ''));
      }),
    );
  });

  test('any text gives a map with a drawing or the source', () => {
    const piece = fc.constantFrom(
      ...'a b __proto__ --> -.-> -- | " [ ] (( ) { } & ; #99999; %% end'.split(' '),
      '\n',
      '\nend\n',
      '\nsubgraph a\n',
      '\nsubgraph b\n',
      ' ',
    );
    fc.assert(
      fc.property(
        fc.array(fc.oneof({ arbitrary: piece, weight: 9 }, { arbitrary: fc.string(), weight: 1 }), { size: 'medium' }),
        (pieces) => {
          const source = `flowchart TD\n${pieces.join('')}`;
          const { drawing, sections } = readMap(fenced(source), []);
          expect(Boolean(drawing?.nodes.length) || sections.length > 0).toBe(true);
          expect(Number.isFinite((drawing?.width ?? 0) + (drawing?.height ?? 0))).toBe(true);
        },
      ),
    );
  });
});

describe('a map', () => {
  test('keeps HTML as text, and links only to web addresses', () => {
    const text = '## A\n<img src=x>\n\n[one](javascript:alert(1)) [two](https://example.test) ![three](a.png) a &lt; b';
    expect(readMap(text, []).sections[0].prose).toEqual([
      expect.stringContaining('<img src=x>'),
      {
        tag: 'p',
        children: ['one', ' ', { tag: 'a', href: 'https://example.test', children: ['two'] }, ' ', 'three', ' a < b'],
      },
    ]);
  });

  test('joins a node to its stage by title, or else by number', () => {
    const text = `${fenced('flowchart TD\nx[Sort] --> s2[Old title] --> y[Other]')}## 1. Sort\nA.\n## 2. New title\nB.`;
    expect(readMap(text, []).drawing?.nodes.map(({ section }) => section)).toEqual([0, 1, undefined]);
  });

  test('tells two stages of one name apart, by number or else by order', () => {
    for (const [first, second] of [
      ['s1', 's2'],
      ['a', 'b'],
    ]) {
      const chart = `\`\`\`mermaid\nflowchart TD\n  ${first}["Load"] --> ${second}["Load"]\n\`\`\``;
      const { drawing } = readMap(`${chart}\n\n### 1. Load\n\nUsers.\n\n### 2. Load\n\nOrders.\n`, []);
      expect(drawing?.nodes.map(({ section }) => section)).toEqual([0, 1]);
    }
  });

  test('says what it could not draw', () => {
    const notices: string[] = [];
    expect(readMap(fenced('flowchart TD\na --> b\nc[[['), notices).drawing?.nodes).toHaveLength(2);
    const large = Array.from({ length: 200 }, (_, n) => `n${n}`).join('\n');
    expect(readMap(fenced(`flowchart TD\n${large}`), notices).drawing).toBeUndefined();
    expect(notices).toEqual([expect.stringContaining('1 line'), expect.stringContaining('too large')]);
  });
});

describe("a project's page", () => {
  async function viewOf(box: Sandbox): Promise<ProjectView> {
    const { api } = await serve(box);
    return (await api(`/projects/${(await api('/projects')).body[0].key}`)).body;
  }

  test('shows what prune measured and what map draft wrote', async () => {
    const { ledgers, map, notices } = await viewOf(await measuredProject(sandbox()));
    expect(ledgers).toMatchObject([{ metric: 'node evaluate.js', direction: 'higher' }]);
    expect(
      Object.fromEntries(
        ledgers[0].changes.map(({ description, verdict, effect }) => [description, [verdict, effect?.estimate]]),
      ),
    ).toEqual({
      'Weight titles twice': ['keep', 10],
      'Boost recent documents': ['drop', -4],
    });
    expect(map?.drawing?.nodes.length).toBeGreaterThan(1);
    for (const { lines, section = -1 } of map?.drawing?.nodes ?? [])
      expect(map?.sections[section].title).toContain(lines.join(' '));
    expect(notices).toEqual([]);
  });

  test('is listed from anywhere, with a row for each try and both figures of a gain that its holdout belies', async () => {
    const code = (a: string, b: string) =>
      `exports.a = () => {\n  let n = 1;\n${a}  return n;\n};\n\n\n\nexports.b = () => {\n  let n = 1;\n${b}  return n;\n};\n`;
    const [line, box] = ['  n += 5;\n', sandbox({ 'score.js': code('', '') })];
    const metric = (sum: string) => `node -p 'const { a, b } = require("./score.js"); ${sum}'`;
    for (const text of [code(line, ''), code('', line)]) {
      box.write({ 'score.js': text });
      const tried = await box.cli([
        'try',
        '--metric',
        metric('100 + a() + b()'),
        '--holdout',
        metric('100 - a() - b()'),
        '--higher',
      ]);
      expect(tried.code, tried.stderr).toBe(0);
    }
    const ui = await serve({
      ...box,
      start: (program, args, options) => box.start(program, args, { ...options, cwd: box.home }),
    });
    const { key } = (await ui.api('/projects')).body.find(({ root }) => root === box.root);
    const belied = { effect: { text: '+4.9%' }, holdout: { text: '-5.1%', holds: false } };
    expect((await ui.api(`/projects/${key}`)).body.ledgers).toMatchObject([{ changes: [belied, belied] }]);
  });

  test('does not follow a link out of the project', async () => {
    const box = sandbox();
    box.write({ [join(box.home, 'private.md')]: 'Private words' });
    mkdirSync(join(box.root, 'docs'));
    symlinkSync(join(box.home, 'private.md'), join(box.root, 'docs/algorithm-map.md'));
    const { map, notices } = await viewOf(box);
    expect([map, notices]).toEqual([undefined, [expect.stringContaining('inside the project')]]);
  });
});
