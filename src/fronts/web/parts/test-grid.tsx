import type { JSX } from 'preact';
import type { Cell, Grid } from '../model.ts';
import { classes } from './words.ts';

const CELLS: Record<Cell, { name: string; mark: string; label: string }> = {
  p: { name: 'pass', mark: '✓', label: 'passed' },
  f: { name: 'fail', mark: '×', label: 'failed' },
  s: { name: 'again', mark: '=', label: 'failed the same way' },
  k: { name: 'skip', mark: '–', label: 'skipped' },
  '-': { name: 'none', mark: '', label: 'not run, or not named' },
};

const FILES = {
  changed: { mark: '●', label: 'files changed before this run' },
  same: { mark: '○', label: 'same files as the run before' },
  unknown: { mark: '', label: 'not known' },
};

function Mark({ name, mark, label }: { name: string; mark: string; label: string }): JSX.Element {
  return (
    <span class={`cell ${name}`} role="img" aria-label={label} title={label}>
      {mark}
    </span>
  );
}

type Props = {
  grid: Grid;
  /** The runs to show, as for `slice`, and how many tests. */
  from: number;
  to: number;
  tests: number;
  step?: number;
  onStep?(step: number): void;
};

/** Tests against runs. A flake changes colour under hollow dots; a plateau stays red under filled ones. */
export function TestGrid({ grid, from, to, tests, step, onStep }: Props): JSX.Element {
  const runs = grid.runs.slice(from, to);
  const row = (name: string, marks: JSX.Element[], pattern?: string): JSX.Element => (
    <tr>
      <th scope="row" title={name}>
        <span class="test">
          <span class="test-name">
            <bdi>{name}</bdi>
          </span>
          {pattern && <span class="badge warn">{pattern}</span>}
        </span>
      </th>
      {runs.map((run, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: a short cut for the button at the head of the column
        <td class={classes(run.step === step && 'here')} onClick={onStep && (() => onStep(run.step))}>
          {marks[index]}
        </td>
      ))}
    </tr>
  );
  const cells = (text: string): JSX.Element[] => [...text].map((cell) => <Mark {...CELLS[cell as Cell]} />);
  return (
    <table class={classes('grid', (runs.at(-1)?.step ?? 0) > 999 && 'long')} aria-label="Tests against runs">
      <thead>
        <tr>
          <th scope="col">Run at step</th>
          {runs.map((run) => (
            <th scope="col" class={classes(run.step === step && 'here')}>
              {onStep ? (
                <button type="button" tabIndex={-1} aria-label={`Step ${run.step}`} onClick={() => onStep(run.step)}>
                  {run.step}
                </button>
              ) : (
                run.step
              )}
            </th>
          ))}
        </tr>
        {row(
          'Files',
          runs.map(({ files }) => <Mark name={`files ${files}`} {...FILES[files]} />),
        )}
        {row('Whole run', cells(runs.map(({ outcome }) => outcome).join('')))}
      </thead>
      <tbody>
        {grid.tests.slice(0, tests).map((test) => row(test.name, cells(test.cells.slice(from, to)), test.pattern))}
      </tbody>
    </table>
  );
}

export function GridLegend(): JSX.Element {
  const keys = [
    CELLS.p,
    CELLS.f,
    CELLS.s,
    { name: 'files changed', mark: FILES.changed.mark, label: 'files changed' },
    { name: 'files same', mark: FILES.same.mark, label: 'same files' },
  ];
  return (
    <p class="legend" aria-hidden="true">
      {keys.map((key) => (
        <span>
          <Mark {...key} />
          {key.label}
        </span>
      ))}
    </p>
  );
}
