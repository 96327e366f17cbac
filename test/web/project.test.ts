import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { ProjectView } from '../../src/fronts/web/model.ts';
import { parseFlowchart } from '../../src/fronts/web/project/flowchart.ts';
import { layOut } from '../../src/fronts/web/project/layout.ts';
import { readMap } from '../../src/fronts/web/project/map.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { measuredProject, serve } from '../support/web.ts';

const fenced = (chart: string) => `\`\`\`mermaid\n${chart}\n\`\`\`\n`;

describe('the flowchart reader', () => {
  test.each([
    ['a --> b --> c', ['a>b', 'b>c']],
    ['a-->b;b-->c', ['a>b', 'b>c']],
    ['a & b --> c', ['a>c', 'b>c']],
    ['a -- yes --> b', ['a>b yes']],
    ['a -. maybe .-> b', ['a>b maybe']],
    ['a ==>|"x | y"| b:::hot %% why', ['a>b x | y']],
    ['read-file[(Disk)] --- next.step{Ready?}', ['read-file>next.step']],
    ['a -->|#quot;x#quot; &lt; y| b', ['a>b "x" < y']],
  ])('%s', (line, edges) => {
    const chart = parseFlowchart(`graph LR\n${line}\nclick a "page.html"`);
    expect(chart?.edges.map(({ from, to, label = '' }) => `${from}>${to} ${label}`.trim())).toEqual(edges);
    expect(chart).toMatchObject({ direction: 'LR', skipped: 0 });
  });

  test('any chart that is written out is read back, and laid out with no node on another', () => {
    const label = fc.stringMatching(/^[a-zé][\w ,.:()[\]{}|>-]{0,30}[a-z]$/);
    const shape = fc.constantFrom(['[', ']', 'box'], ['([', '])', 'round'], ['{', '}', 'choice']);
    const nodes = fc.array(fc.record({ label, shape, framed: fc.boolean() }), { minLength: 1, maxLength: 8 });
    const edges = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.option(label, { nil: undefined }), fc.boolean()), {
      maxLength: 10,
    });
    fc.assert(
      fc.property(nodes, edges, (nodes, picks) => {
        const id = (n: number) => `n${n % nodes.length}`;
        const edges = picks.map(([from, to, label, dashed]) => ({
          from: id(from),
          to: id(to),
          label,
          dashed,
          arrow: true,
        }));
        const lines = [
          'flowchart TD',
          ...nodes.flatMap(({ label, shape: [open, close], framed }, n) => {
            const node = `${id(n)}${open}"${label}"${close}`;
            return framed ? ['subgraph frame [Frame]', node, 'end'] : node;
          }),
          ...edges.map(
            ({ from, to, label, dashed }) => `${from} ${dashed ? '-.->' : '-->'}${label ? `|"${label}"|` : ''} ${to}`,
          ),
        ];
        const chart = parseFlowchart(lines.join('\n')) ?? expect.unreachable();
        expect(chart).toMatchObject({ edges, skipped: 0 });
        expect([...chart.nodes.values()]).toEqual(
          nodes.map(({ label, shape, framed }) => ({ label, shape: shape[2], group: framed ? 'frame' : undefined })),
        );
        const drawn = layOut(chart).nodes;
        for (const [index, a] of drawn.entries())
          for (const b of drawn.slice(index + 1))
            expect(Math.abs(a.x - b.x) * 2 >= a.width + b.width || Math.abs(a.y - b.y) * 2 >= a.height + b.height).toBe(
              true,
            );
      }),
    );
  });

  test('any text gives a chart whose edges join its nodes, and a map with a drawing or the source', () => {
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
          const chart = parseFlowchart(source) ?? expect.unreachable();
          for (const { from, to } of chart.edges) expect(chart.nodes.has(from) && chart.nodes.has(to)).toBe(true);
          const { drawing, sections } = readMap(fenced(source), []);
          expect(Boolean(drawing?.nodes.length) || sections.length > 0).toBe(true);
          for (const { x, y } of drawing?.nodes ?? []) expect(Number.isFinite(x + y)).toBe(true);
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

  test('says what it could not draw', () => {
    const notices: string[] = [];
    expect(readMap(fenced('flowchart TD\na --> b\n???'), notices).drawing?.nodes).toHaveLength(2);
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

  test('does not follow a link out of the project', async () => {
    const box = sandbox();
    box.write({ [join(box.home, 'private.md')]: 'Private words' });
    mkdirSync(join(box.root, 'docs'));
    symlinkSync(join(box.home, 'private.md'), join(box.root, 'docs/algorithm-map.md'));
    const { map, notices } = await viewOf(box);
    expect([map, notices]).toEqual([undefined, [expect.stringContaining('inside the project')]]);
  });
});
