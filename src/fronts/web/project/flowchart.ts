// Mermaid runs here and not in the page, whose security policy forbids making elements out of a string.
import { flowchart } from '@mermaid-js/diagram-flowchart';
import mermaid, { MermaidError } from '@mermaid-js/mermaid-base';
import { parseXml, XmlElement, type XmlNode, XmlText } from '@rgrove/parse-xml';
import { count, plain } from '../../../base/text/plain.ts';
import type { Drawing, Shape } from '../model.ts';

/** Past these, laying out takes seconds and the picture tells nothing. */
const LIMITS = { maxNodes: 150, maxEdges: 300 };
/** The style sheet has the same size of text. */
const CONFIG = { securityLevel: 'strict', limits: LIMITS, fontSize: 14, flowchart: { wrappingWidth: 200 } } as const;

/** Only geometry and text reach the page. A chart's links, images and colours do not. */
const TAGS = new Set('g path rect circle ellipse line polygon text tspan'.split(' '));
const ATTRIBUTES = new Set(
  'd points transform x y x1 y1 x2 y2 cx cy r rx ry width height text-anchor stroke-dasharray'.split(' '),
);
const CLASSES = new Set(['node', 'edge', 'edgeLabel', 'marker', 'cluster']);
/** A chart's own settings and styles, which would lay it out for another look than the page gives it. */
const FRONT_MATTER = /^\s*---\n[\s\S]*?\n---\n/;
const STYLING = /^[ \t]*(?:%%|(?:classDef|class|style|linkStyle|click) ).*/gm;
/** Mermaid takes a comment only on a line of its own. */
const TRAILING_COMMENT = / %%[^"|\])}\n]{0,200}$/gm;

await mermaid.registerPlugins([flowchart]);

const linesOf = (shape: Shape | string): string[] =>
  typeof shape === 'string' ? [shape] : shape.children.flatMap(linesOf);

function shapesOf(part: XmlNode, nodes: Drawing['nodes']): (Shape | string)[] {
  if (part instanceof XmlText) return [plain(part.text)];
  if (!(part instanceof XmlElement)) return [];
  const inner = (): (Shape | string)[] => part.children.flatMap((child) => shapesOf(child, nodes));
  if (part.name === 'a') return inner();
  if (!TAGS.has(part.name)) return [];
  const attributes = Object.fromEntries(Object.entries(part.attributes).filter(([name]) => ATTRIBUTES.has(name)));
  const kind = part.attributes.class?.split(' ').find((name) => CLASSES.has(name));
  const shape: Shape = { tag: part.name, attributes: { ...attributes, class: kind }, children: inner() };
  if (kind === 'node') shape.node = nodes.push({ id: part.attributes['data-id'] ?? '', lines: linesOf(shape) }) - 1;
  return [shape];
}

function render(source: string): Drawing | undefined {
  const { svg, width, height } = mermaid.renderSync(source, { config: CONFIG });
  const nodes: Drawing['nodes'] = [];
  const root = parseXml(svg).root;
  const shapes = root?.children.flatMap((part) => shapesOf(part, nodes)) ?? [];
  return nodes.length ? { width, height, viewBox: root?.attributes.viewBox, nodes, shapes } : undefined;
}

/** Leaves out the lines that Mermaid cannot read, so that one slip does not cost the whole picture. */
function renderReadable(source: string, notices: string[]): Drawing | undefined {
  try {
    return render(source);
  } catch (error) {
    if (!(error instanceof MermaidError) || error.code !== 'SYNTAX') throw error;
    const faults = error.diagnostics.filter(({ severity }) => severity === 'error');
    const unread = new Set(faults.map(({ range }) => source.slice(0, range.start).split('\n').length - 1));
    const readable = source.split('\n').filter((_, index) => !unread.has(index));
    const drawing = render(readable.join('\n'));
    notices.push(`${count(unread.size, 'line')} of the flowchart could not be read.`);
    return drawing;
  }
}

/** Undefined for another kind of diagram, and where it cannot be drawn. What goes wrong is added to `notices`. */
export function drawFlowchart(given: string, notices: string[]): Drawing | undefined {
  const source = given.replace(FRONT_MATTER, '').replace(STYLING, '').replace(TRAILING_COMMENT, '').trim();
  if (!/^(?:flowchart|graph)\b/.test(source)) return undefined;
  try {
    return renderReadable(source, notices);
  } catch (error) {
    notices.push(
      error instanceof MermaidError && error.code === 'LIMIT'
        ? `The flowchart is too large to draw: the limit is ${LIMITS.maxNodes} nodes and ${LIMITS.maxEdges} edges.`
        : 'The flowchart could not be laid out, so its source is shown.',
    );
    return undefined;
  }
}
