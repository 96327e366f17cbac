import dagre from '@dagrejs/dagre';
import type { Box, Drawing } from '../model.ts';
import type { Flowchart } from './flowchart.ts';

/** The server has no fonts, so text is measured generously by its length. In pixels. */
const TEXT = { character: 7.4, line: 18, wrapAt: 28, maxLines: 6 };
const MARGIN = 16;

function wrap(label: string): string[] {
  const lines = label.split('\n').flatMap((paragraph) => {
    const rows = [''];
    for (const word of paragraph.trim().split(/\s+/)) {
      const row = rows.pop() ?? '';
      rows.push(...(row && row.length + word.length >= TEXT.wrapAt ? [row, word] : [`${row} ${word}`.trim()]));
    }
    return rows;
  });
  return lines.slice(0, TEXT.maxLines).map((line) => (line.length > 60 ? `${line.slice(0, 59)}…` : line));
}

function sized(label: string, padding: { x: number; y: number }): Omit<Box, 'x' | 'y'> {
  const lines = wrap(label);
  // East Asian characters take two columns.
  const columns = Math.max(...lines.map((line) => line.replace(/[\u2e80-\ud7ff]/g, '..').length));
  return { lines, width: columns * TEXT.character + padding.x * 2, height: lines.length * TEXT.line + padding.y * 2 };
}

export function layOut({ direction, nodes, edges, groups }: Flowchart): Drawing {
  const graph = new dagre.graphlib.Graph({ compound: true, multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 32, ranksep: 44, marginx: MARGIN, marginy: MARGIN });
  // Numbered, because dagre keeps ids as the keys of plain objects.
  const stages = [...nodes].filter(([id]) => !groups.has(id));
  const names = new Map([...stages, ...groups].map(([id], index) => [id, `n${index}`]));
  const nameOf = (id: string): string => names.get(id) ?? '';
  const isWithin = (inner: string | undefined, outer: string): boolean =>
    inner !== undefined && (inner === outer || isWithin(groups.get(inner)?.group, outer));
  const membersOf = (id: string): string[] =>
    groups.has(id) ? stages.flatMap(([member, { group }]) => (isWithin(group, id) ? member : [])) : [id];
  const frames = [...groups].filter(([id]) => membersOf(id).length);

  for (const [id, { label, shape }] of stages)
    graph.setNode(nameOf(id), sized(label, { x: shape === 'box' ? 16 : 24, y: 11 }));
  for (const [id] of frames) graph.setNode(nameOf(id), {});
  for (const [id, { group }] of [...stages, ...frames]) if (group) graph.setParent(nameOf(id), nameOf(group));
  // Dagre cannot end an edge at a subgraph, so such an edge leaves its last node and enters its first.
  const links = edges.flatMap((edge, index) => {
    const [from, to] = [membersOf(edge.from).at(-1), membersOf(edge.to)[0]];
    if (!from || !to) return [];
    const key = { v: nameOf(from), w: nameOf(to), name: `e${index}` };
    const label = edge.label ? sized(edge.label, { x: 4, y: 1 }) : undefined;
    graph.setEdge(key, { ...label, labelpos: 'c' });
    return { edge, key, label };
  });
  dagre.layout(graph);

  const boxOf = (id: string): Omit<Box, 'lines'> => {
    const { x = 0, y = 0, width, height } = graph.node(nameOf(id));
    return { x, y, width, height };
  };
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    nodes: stages.map(([id, { label, shape }]) => ({ ...boxOf(id), id, shape, lines: wrap(label) })),
    groups: frames.map(([id, { label }]) => ({ ...boxOf(id), lines: [label.replaceAll('\n', ' ')] })),
    edges: links.map(({ edge: { dashed, arrow }, key, label }) => {
      const { points = [], x = 0, y = 0 } = graph.edge(key);
      return { points, dashed, arrow, label: label && { ...label, x, y } };
    }),
  };
}
