import { plain } from '../../../base/text/plain.ts';
import type { Drawing } from '../model.ts';

export type Flowchart = {
  direction: 'TB' | 'BT' | 'LR' | 'RL';
  nodes: Map<string, { label: string; shape: Drawing['nodes'][number]['shape']; group?: string }>;
  edges: { from: string; to: string; label?: string; dashed: boolean; arrow: boolean }[];
  groups: Map<string, { label: string; group?: string }>;
  /** Statements that were not understood. */
  skipped: number;
};

const MAX_STATEMENT = 2000;
const HEADER = /^(?:flowchart|graph)\b\s*(\w*)/;
const IGNORED = /^(?:%%|(?:classDef|class|style|linkStyle|click|direction)\s|acc(?:Title|Descr)\b)/;
const ID = /\s*([\p{L}\p{N}_]+(?:[-./][\p{L}\p{N}_]+)*)/uy;
const SHAPE = /\s?([[({]{1,3}|>)[/\\]?\s?(?:"([^"]*)"\s?|([^\])}]*))[/\\]?[\])}]{1,3}/y;
const CLASS = /:::[\w-]+/y;
const AND = /\s*&/y;
/** `-- label -->`, then `-->` with an optional `|label|`. */
const SPLIT_LINK = /\s*<?(?:--|==|-\.)\s(.{1,200}?)\s(-{2,9}[->]|={2,9}[=>]|\.{1,9}->?)/y;
const LINK = /\s*<?(-{2,9}[->]|={2,9}[=>]|-\.{1,9}->?)(?:\s?\|(?:"([^"]*)"|([^|]*))\|)?/y;
const ENTITIES: Record<string, string> = { quot: '"', amp: '&', lt: '<', gt: '>', nbsp: ' ' };

/** `&lt;` as Markdown writes it, and `#lt;` as Mermaid does. */
export const withoutEntities = (text: string): string =>
  text.replace(/[#&]#?(\w{1,5});/g, (all, name: string) => {
    if (/^\d+$/.test(name)) return plain(String.fromCodePoint(Number(name)));
    return (Object.hasOwn(ENTITIES, name) && ENTITIES[name]) || all;
  });

const labelOf = (text: string): string =>
  withoutEntities(
    text
      .trim()
      .replace(/^"(.*)"$/, '$1')
      .replace(/^`(.*)`$/, '$1')
      .replace(/<br ?\/?>|\\n/gi, '\n'),
  );

/** Reads the part of Mermaid's flowcharts that maps use: nodes, labelled edges and subgraphs. Never throws. */
export function parseFlowchart(source: string): Flowchart | undefined {
  const lines = source
    .replace(/^\s*---\n[\s\S]*?\n---\n/, '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !IGNORED.test(line));
  const header = HEADER.exec(lines[0] ?? '');
  if (!header) return undefined;
  lines[0] = lines[0]?.slice(header[0].length) ?? '';
  const direction = (['BT', 'LR', 'RL'] as const).find((name) => name === header[1]) ?? 'TB';
  const chart: Flowchart = { direction, nodes: new Map(), edges: [], groups: new Map(), skipped: 0 };
  const open: string[] = [];
  for (const line of lines) {
    if (line.length > MAX_STATEMENT) chart.skipped++;
    else if (/^end;?$/.test(line)) open.pop();
    else if (/^subgraph\s/.test(line)) {
      const title = line.slice('subgraph'.length).trim();
      const [, id = title, label = title] = /^([^\s["]+) ?\[(.*)\]$/.exec(title) ?? [];
      if (!chart.groups.has(id)) chart.groups.set(id, { label: labelOf(label), group: open.at(-1) });
      open.push(id);
    } else if (!readStatements(line, chart, open.at(-1))) chart.skipped++;
  }
  return chart;
}

function readStatements(line: string, chart: Flowchart, group?: string): boolean {
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(line);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const nodes = (): string[] => {
    const ids: string[] = [];
    do {
      const id = take(ID)?.[1];
      if (!id) return [];
      const [, opening, quoted, bare] = take(SHAPE) ?? [];
      take(CLASS);
      const known = chart.nodes.get(id) ?? { label: id, shape: 'box' };
      const shape = opening?.startsWith('{') ? 'choice' : opening?.includes('(') ? 'round' : 'box';
      const described = opening ? ({ label: labelOf(quoted ?? bare ?? ''), shape } as const) : {};
      chart.nodes.set(id, { ...known, ...described, group: chart.nodes.get(id)?.group ?? group });
      ids.push(id);
    } while (take(AND));
    return ids;
  };
  for (take(/[\s;]*/y); at < line.length && !line.startsWith('%%', at); take(/[\s;]*/y)) {
    let sources = nodes();
    for (;;) {
      if (sources.length === 0) return false;
      const split = take(SPLIT_LINK);
      const joined = split ? undefined : take(LINK);
      const stroke = split?.[2] ?? joined?.[1];
      if (!stroke) break;
      const label = labelOf(split?.[1] ?? joined?.[2] ?? joined?.[3] ?? '') || undefined;
      const targets = nodes();
      const style = { label, dashed: stroke.includes('.'), arrow: stroke.endsWith('>') };
      for (const from of sources) for (const to of targets) chart.edges.push({ from, to, ...style });
      sources = targets;
    }
    if (!/^\s*(?:;|%%|$)/.test(line.slice(at))) return false;
  }
  return true;
}
