import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count } from '../../../base/text/plain.ts';
import type { Grid, Overview } from '../model.ts';
import { Icon } from '../parts/icon.tsx';
import { GridLegend, TestGrid } from '../parts/test-grid.tsx';
import { Timeline } from '../parts/timeline.tsx';
import { useSize } from './hooks.ts';

const FIRST_TESTS = 5;
/** In pixels, as in charts.css. */
const COLUMN = { usual: 26, long: 32, names: 340, namesShare: 0.42 };

type Props = { step: number; onStep(step: number): void };

/** As many runs as fit. The window follows the selected step, and can be paged. */
function Tests({ grid, step, onStep }: Props & { grid: Grid }): JSX.Element {
  const { runs, tests, moreTests } = grid;
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const column = (runs.at(-1)?.step ?? 0) > 999 ? COLUMN.long : COLUMN.usual;
  const fit = Math.max(3, Math.floor((width - Math.min(COLUMN.names, width * COLUMN.namesShare)) / column));
  const [start, setStart] = useState(0);
  const [all, setAll] = useState(false);
  const from = Math.max(0, Math.min(start, runs.length - fit));
  const to = Math.min(runs.length, from + fit);
  const nearest = Math.max(
    0,
    runs.findLastIndex((run) => run.step <= step),
  );
  useLayoutEffect(() => {
    if (nearest < from || nearest >= to) setStart(nearest - Math.floor(fit / 4));
  }, [nearest, fit]);
  return (
    <section class="tests" aria-label="Tests">
      <header>
        <h2>Tests</h2>
        <GridLegend />
        {runs.length > fit && (
          <span class="pager">
            Runs {from + 1}–{to} of {runs.length}
            <button
              type="button"
              class="plain"
              aria-label="Earlier runs"
              disabled={from === 0}
              onClick={() => setStart(from - fit)}
            >
              <Icon name="left" />
            </button>
            <button
              type="button"
              class="plain"
              aria-label="Later runs"
              disabled={to === runs.length}
              onClick={() => setStart(to)}
            >
              <Icon name="right" />
            </button>
          </span>
        )}
      </header>
      <div ref={frame} class="grid-frame">
        <TestGrid
          grid={grid}
          from={from}
          to={to}
          tests={all ? tests.length : FIRST_TESTS}
          step={step}
          onStep={onStep}
        />
      </div>
      {tests.length > FIRST_TESTS && (
        <p class="quiet">
          <button type="button" class="link" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? 'Show fewer tests' : `Show ${count(tests.length - FIRST_TESTS, 'more test')} that failed`}
          </button>
          {all && moreTests > 0 && ` ${count(moreTests, 'other test')} failed less often.`}
        </p>
      )}
    </section>
  );
}

function Lanes({ session, step, onStep }: Props & { session: Overview }): JSX.Element {
  const [hovered, setHovered] = useState<number>();
  return (
    <section aria-label="Timeline">
      <h2>Timeline</h2>
      <Timeline session={session} step={step} hovered={hovered} onStep={onStep} onHover={setHovered} />
    </section>
  );
}

export function Charts({ session, ...picking }: Props & { session: Overview }): JSX.Element {
  return (
    <div class="card charts">
      <Lanes session={session} {...picking} />
      {session.grid.runs.length > 0 ? (
        <Tests grid={session.grid} {...picking} />
      ) : (
        <p class="quiet tests">
          {session.live ? 'No test has run yet. Once one does, its results appear here.' : 'No test run was seen.'}
        </p>
      )}
    </div>
  );
}
