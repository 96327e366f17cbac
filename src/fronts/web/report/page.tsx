import type { JSX } from 'preact';
import { count } from '../../../base/text/plain.ts';
import type { Amount, Cause } from '../../../engine/waste.ts';
import { Icon } from '../parts/icon.tsx';
import { RowTrouble, WasteSummary } from '../parts/waste.tsx';
import { compact, titleOf } from '../parts/words.ts';
import { type Entry, Facts, Session } from './session.tsx';

export type ReportData = { entries: Entry[]; all: Amount; waste: Amount; causes: Cause[]; day: string };

const hasDug = ({ alarms }: Entry): boolean => alarms.length > 0;

function About({ entry }: { entry: Entry }): JSX.Element {
  return (
    <span class="about">
      <span class="title">{titleOf(entry)}</span>
      <Facts entry={entry} />
    </span>
  );
}

export function ReportBody({ entries, all, waste, causes, day }: ReportData): JSX.Element {
  const [troubled, clean] = [entries.filter(hasDug), entries.filter((entry) => !hasDug(entry))];
  const whole = count(all.calls, 'call') + (all.tokens ? ` and ${compact(all.tokens)} tokens` : '');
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
        {troubled.length > 0 && (
          <WasteSummary
            waste={waste}
            causes={causes}
            about={`In ${troubled.length} of ${count(entries.length, 'session')}, which had ${whole} in all.`}
          />
        )}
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
                    <About entry={entry} />
                    <RowTrouble {...entry} />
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
                  <About entry={entry} />
                </li>
              ))}
            </ul>
          </details>
        )}
      </main>
    </body>
  );
}
