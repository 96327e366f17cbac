import type { JSX } from 'preact';
import { count } from '../../../base/text/plain.ts';
import { isAlarm } from '../../../events/finding.ts';
import type { Overview, StepDetail } from '../model.ts';
import { FindingCard, type StepLink } from '../parts/finding.tsx';
import { onsetOf } from '../parts/findings.ts';
import { Rounds } from '../parts/rounds.tsx';
import { StepBody, StepLine } from '../parts/step.tsx';
import { GridLegend, TestGrid } from '../parts/test-grid.tsx';
import { Timeline } from '../parts/timeline.tsx';
import { agentName, amounts, compact, folderName, titleOf } from '../parts/words.ts';

const GRID = { runs: 24, tests: 10 };

/** `isFull`: one of the worst sessions, which get their charts and some steps around those that are cited. */
type Detail = { overview: Overview; isFull: boolean; steps: StepDetail[] };

export type Entry = Pick<
  Overview,
  'agent' | 'session' | 'title' | 'project' | 'toolCalls' | 'tokens' | 'findings' | 'alarms' | 'waste'
> & {
  day?: string;
  detail?: Detail;
};

export function Facts({ entry: { project, agent, toolCalls, tokens, day, session } }: { entry: Entry }): JSX.Element {
  return (
    <span class="facts">
      {project && <span>{folderName(project)}</span>}
      <span>{agentName(agent)}</span>
      <span>{count(toolCalls, 'call')}</span>
      {tokens && <span>{compact(tokens)} tokens</span>}
      {day && <span>{day}</span>}
      <code class="id">{session}</code>
    </span>
  );
}

function Charts({ overview }: { overview: Overview }): JSX.Element {
  const { grid, findings } = overview;
  const onset = findings[0] ? onsetOf(findings[0]) : 0;
  const moreTests = Math.max(0, grid.tests.length - GRID.tests) + grid.moreTests;
  const first = grid.runs.findLastIndex(({ step }) => step <= onset) - 2;
  const from = Math.max(0, Math.min(first, grid.runs.length - GRID.runs));
  const to = Math.min(grid.runs.length, from + GRID.runs);
  return (
    <div class="card charts">
      <Timeline session={overview} />
      {grid.runs.length > 0 && (
        <div class="tests">
          <header>
            <h3>Tests</h3>
            <GridLegend />
            <span class="pager">
              Runs {from + 1}–{to} of {grid.runs.length}
            </span>
          </header>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <div class="grid-frame" tabIndex={0}>
            <TestGrid grid={grid} from={from} to={to} tests={GRID.tests} />
          </div>
          {moreTests > 0 && <p class="quiet">{count(moreTests, 'other test')} failed less often.</p>}
        </div>
      )}
    </div>
  );
}

function Gap({ from, to }: { from: number; to: number }): JSX.Element | null {
  if (from > to) return null;
  return <p class="left-out">{from < to ? `Steps ${from}–${to} are` : `Step ${from} is`} left out</p>;
}

function Steps({ detail: { overview, steps }, id, link }: { detail: Detail; id: string; link: StepLink }): JSX.Element {
  return (
    <div class="card">
      {steps.map((step, index) => (
        <>
          <Gap from={(steps[index - 1]?.step ?? 0) + 1} to={step.step - 1} />
          <details>
            <summary class="step-line" id={`${id}-step-${step.step}`}>
              <StepLine row={step} findings={overview.findings.filter(isAlarm)} />
            </summary>
            <StepBody detail={step} receipts={overview.receipts} link={link} />
          </details>
        </>
      ))}
      <Gap from={(steps.at(-1)?.step ?? 0) + 1} to={overview.steps} />
    </div>
  );
}

export function Session({ entry, id }: { entry: Entry; id: string }): JSX.Element {
  const { findings, detail, waste } = entry;
  const link: StepLink = (step, label) => (detail ? <a href={`#${id}-step-${step}`}>{label}</a> : <span>{label}</span>);
  return (
    <section class="reported" id={id}>
      <header>
        <h2>{titleOf(entry)}</h2>
        <Facts entry={entry} />
        {waste.calls > 0 && (
          <p>
            Spent after the trouble began: <strong>{amounts(waste)}</strong>
          </p>
        )}
      </header>
      {detail?.overview.faults.map((story) => (
        <Rounds story={story} receipts={detail.overview.receipts} prompts={detail.overview.prompts} link={link} />
      ))}
      {detail?.isFull && <Charts overview={detail.overview} />}
      <div class="finding-cards">
        {findings.filter(isAlarm).map((finding) => (
          <FindingCard finding={finding} link={link} />
        ))}
      </div>
      {detail ? (
        <Steps detail={detail} id={id} link={link} />
      ) : (
        <p class="quiet">Its file could not be read again, so its steps are missing.</p>
      )}
    </section>
  );
}
