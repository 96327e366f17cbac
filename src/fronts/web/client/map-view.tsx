import { type ComponentChild, h, type JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { AlgorithmMap, Drawing, Prose, Shape } from '../model.ts';
import { classes } from '../parts/words.ts';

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

type ChartProps = { drawing: Drawing; chosen?: number; onChoose(section: number): void };

function Flowchart({ drawing: { width, viewBox, nodes, shapes }, chosen, onChoose }: ChartProps): JSX.Element {
  function elementOf(shape: Shape | string): ComponentChild {
    if (typeof shape === 'string') return shape;
    const { section, lines = [] } = nodes[shape.node ?? -1] ?? {};
    const button = section !== undefined && {
      role: 'button' as const,
      tabindex: 0,
      'aria-label': lines.join(' '),
      'aria-pressed': section === chosen,
      onClick: () => onChoose(section),
      onKeyDown(event: KeyboardEvent): void {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        onChoose(section);
      },
    };
    return h(shape.tag, { ...shape.attributes, ...button }, shape.children.map(elementOf));
  }
  return (
    // biome-ignore lint/a11y/useSemanticElements: an image's role would hide the buttons inside
    <svg
      class="flowchart"
      role="group"
      aria-label="Flowchart"
      viewBox={viewBox}
      style={{ maxWidth: `${width}px`, minWidth: `${width * LEAST_SCALE}px` }}
    >
      <title>Flowchart</title>
      {shapes.map(elementOf)}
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
