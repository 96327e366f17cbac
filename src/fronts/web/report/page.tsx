import type { JSX } from 'preact';
import { count } from '../../../base/text/plain.ts';
import { isAlarm } from '../../../events/finding.ts';
import type { Spent } from '../../../watch/scan/totals.ts';
import type { Overview, StepDetail } from '../model.ts';
import { FindingCard, onsetOf, toneOf } from '../parts/finding.tsx';
import { Icon } from '../parts/icon.tsx';
import { StepBody, StepLine } from '../parts/step.tsx';
import { GridLegend, TestGrid } from '../parts/test-grid.tsx';
import { Timeline } from '../parts/timeline.tsx';
import { agentName, compact, detectorTitle, folderName, titleOf } from '../parts/words.ts';

const GRID = { runs: 24, tests: 10 };

export type Entry = Pick<Overview, 'agent' | 'session' | 'title' | 'project' | 'toolCalls' | 'tokens' | 'findings'> & {
  day?: string;
  /** For the worst sessions: the charts, and the steps that the findings are about. */
  detail?: { overview: Overview; steps: StepDetail[] };
};

export type ReportData = { entries: Entry[]; all: Spent; dug: Spent; day: string };

const hasDug = ({ findings }: Entry): boolean => findings.some(isAlarm);

function Facts({ entry: { project, agent, toolCalls, tokens, day, session } }: { entry: Entry }): JSX.Element {
  return (
    <span class="facts">
      {project && <span>{folderName(project)}</span>}
      <span>{agentName(agent)}</span>
      <span>{count(toolCalls, 'tool call')}</span>
      {tokens && <span>{compact(tokens)} tokens</span>}
      {day && <span>{day}</span>}
      <code class="id">{session}</code>
    </span>
  );
}

function Charts({ overview }: { overview: Overview }): JSX.Element {
  const { grid, findings } = overview;
  const onset = findings[0] ? onsetOf(findings[0]) : 0;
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
        </div>
      )}
    </div>
  );
}

function Session({ entry, id }: { entry: Entry; id: string }): JSX.Element {
  const { findings, detail } = entry;
  const alarms = findings.filter(isAlarm);
  return (
    <section class="reported" id={id}>
      <header>
        <h2>{titleOf(entry)}</h2>
        <Facts entry={entry} />
      </header>
      {detail && <Charts overview={detail.overview} />}
      <div class="finding-cards">
        {alarms.map((finding) => (
          <FindingCard finding={finding} />
        ))}
      </div>
      {detail && detail.steps.length > 0 && (
        <div class="card">
          {detail.steps.map((step) => (
            <details>
              <summary class="step-line">
                <StepLine row={step}>
                  {alarms
                    .filter((finding) => onsetOf(finding) === step.step)
                    .slice(0, 1)
                    .map((finding) => (
                      <span class={`badge pin ${toneOf(finding)}`}>
                        <Icon name="flag" />
                        {detectorTitle(finding.detector)}
                      </span>
                    ))}
                </StepLine>
              </summary>
              <StepBody detail={step} />
            </details>
          ))}
        </div>
      )}
    </section>
  );
}

export function ReportBody({ entries, all, dug, day }: ReportData): JSX.Element {
  const [troubled, clean] = [entries.filter(hasDug), entries.filter((entry) => !hasDug(entry))];
  const figures = [
    ['Sessions', compact(entries.length)],
    ['With findings', compact(troubled.length)],
    ['Tool calls spent digging', `${compact(dug.calls)} of ${compact(all.calls)}`],
    ...(all.tokens ? [['Tokens spent digging', `${compact(dug.tokens)} of ${compact(all.tokens)}`]] : []),
  ];
  return (
    <body>
      <header class="top">
        <span class="brand">
          <Icon name="spade" />
          stopdigging
        </span>
      </header>
      <main class="page narrow report">
        <header>
          <h1>Where the agents dug</h1>
          <p class="quiet">
            An audit of saved sessions, made on {day}. Keys, tokens and passwords in their common shapes have been
            removed.
          </p>
        </header>
        <dl class="figures">
          {figures.map(([name, value]) => (
            <div class="card">
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {troubled.length === 0 && (
          <p class="card all-clear">
            {entries.length ? 'No sign of digging in any of them.' : 'No saved session was found.'}
          </p>
        )}
        {troubled.length > 1 && (
          <nav class="group" aria-label="Sessions with findings">
            <ul class="card">
              {troubled.map((entry, index) => (
                <li>
                  <a class="session-row" href={`#session-${index + 1}`}>
                    <span class="about">
                      <span class="title">{titleOf(entry)}</span>
                    </span>
                    <span class="badges">
                      {entry.findings
                        .filter(isAlarm)
                        .filter(
                          ({ detector }, at, list) => list.findIndex((other) => other.detector === detector) === at,
                        )
                        .map(({ detector, severity }) => (
                          <span class={`badge ${severity}`}>{detectorTitle(detector)}</span>
                        ))}
                    </span>
                  </a>
                </li>
              ))}
            </ul>
          </nav>
        )}
        {troubled.map((entry, index) => (
          <Session entry={entry} id={`session-${index + 1}`} />
        ))}
        {clean.length > 0 && (
          <details class="group" open={clean.length <= 20}>
            <summary>{count(clean.length, 'session')} with no findings</summary>
            <ul class="card">
              {clean.map((entry) => (
                <li class="session-row">
                  <span class="about">
                    <span class="title">{titleOf(entry)}</span>
                    <Facts entry={entry} />
                  </span>
                </li>
              ))}
            </ul>
          </details>
        )}
      </main>
    </body>
  );
}
