import { type ComponentChild, h, type JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { AlgorithmMap, Box, Drawing, Prose } from '../model.ts';
import { classes } from '../parts/words.ts';

const LINE_HEIGHT = 18;
/** A wide chart shrinks to this share of its size, and then scrolls. */
const LEAST_SCALE = 0.75;

const proseOf = (prose: Prose): ComponentChild =>
  typeof prose === 'string'
    ? prose
    : h(
        prose.tag as 'a',
        prose.href ? { href: prose.href, rel: 'noreferrer', target: '_blank' } : null,
        prose.children.map(proseOf),
      );

const frameOf = ({ x, y, width, height }: Box) => ({ x: x - width / 2, y: y - height / 2, width, height });

function Label({ box: { x, y, lines } }: { box: Box }): JSX.Element {
  return (
    <>
      {lines.map((line, index) => (
        <text x={x} y={y + (index - (lines.length - 1) / 2) * LINE_HEIGHT}>
          {line}
        </text>
      ))}
    </>
  );
}

/** Straight at both ends, and rounded at each bend. */
function curveThrough(points: Drawing['edges'][number]['points']): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0 || !next) return `${index ? 'L' : 'M'}${x} ${y}`;
      return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join('');
}

function Outline({ node }: { node: Drawing['nodes'][number] }): JSX.Element {
  if (node.shape !== 'choice') return <rect {...frameOf(node)} rx={node.shape === 'round' ? 20 : 7} />;
  const { x, y, width, height } = frameOf(node);
  return (
    <path
      d={`M${x} ${node.y}L${x + 14} ${y}H${x + width - 14}L${x + width} ${node.y}L${x + width - 14} ${y + height}H${x + 14}Z`}
    />
  );
}

type ChartProps = { drawing: Drawing; chosen?: number; onChoose(section: number): void };

function Flowchart({ drawing: { width, height, nodes, edges, groups }, chosen, onChoose }: ChartProps): JSX.Element {
  return (
    // biome-ignore lint/a11y/useSemanticElements: an image's role would hide the buttons inside
    <svg
      class="flowchart"
      role="group"
      aria-label="Flowchart"
      viewBox={`0 0 ${width} ${height}`}
      style={{ maxWidth: `${width}px`, minWidth: `${width * LEAST_SCALE}px` }}
    >
      <title>Flowchart</title>
      <marker id="arrow" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0 0L10 5L0 10z" />
      </marker>
      {groups.map((group) => (
        <g class="frame">
          <rect {...frameOf(group)} rx="10" />
          <text x={frameOf(group).x + 10} y={frameOf(group).y + 12}>
            {group.lines[0]}
          </text>
        </g>
      ))}
      {edges.map(({ points, dashed, arrow }) => (
        <path
          class={classes('edge', dashed && 'dashed')}
          d={curveThrough(points)}
          marker-end={arrow ? 'url(#arrow)' : undefined}
        />
      ))}
      {edges.map(
        ({ label }) =>
          label && (
            <g class="edge-label">
              <rect {...frameOf(label)} rx="4" />
              <Label box={label} />
            </g>
          ),
      )}
      {nodes.map((node) => {
        const { section } = node;
        const button = section !== undefined && {
          role: 'button' as const,
          tabindex: 0,
          'aria-pressed': section === chosen,
          onClick: () => onChoose(section),
          onKeyDown(event: KeyboardEvent): void {
            if (event.key !== 'Enter' && event.key !== ' ') return;
            event.preventDefault();
            onChoose(section);
          },
        };
        return (
          <g class="node" {...button}>
            <Outline node={node} />
            <Label box={node} />
          </g>
        );
      })}
    </svg>
  );
}

export function MapView({ map: { drawing, sections } }: { map: AlgorithmMap }): JSX.Element {
  const [chosen, setChosen] = useState<number>();
  const text = useRef<HTMLDivElement>(null);
  function choose(section: number): void {
    setChosen(section);
    text.current?.children[section]?.scrollIntoView({ block: 'nearest' });
  }
  return (
    <div class={classes('card map', drawing && drawing.width < 760 && 'beside')}>
      {drawing && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div class="drawing" tabIndex={0}>
          <Flowchart drawing={drawing} chosen={chosen} onChoose={choose} />
        </div>
      )}
      <div ref={text} class="prose">
        {sections.map(({ title, prose }, index) => (
          <section class={classes(index === chosen && 'chosen')}>
            {title && title !== 'Algorithm map' && <h3>{title}</h3>}
            {prose.map(proseOf)}
          </section>
        ))}
      </div>
    </div>
  );
}
