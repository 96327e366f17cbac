import type { JSX } from 'preact';
import { count, listed } from '../../../base/text/plain.ts';
import type { Ledger } from '../model.ts';
import { classes } from '../parts/words.ts';

const TONES = { keep: 'good', drop: 'stop', unsure: 'note' };

/** Each change's effect with its interval, on one scale. What is right of the line helped. */
export function LedgerChart({ ledger: { metric, direction, changes, earlier } }: { ledger: Ledger }): JSX.Element {
  const effects = changes.flatMap(({ effect }) => effect ?? []);
  const low = Math.min(0, ...effects.map((effect) => effect.low));
  const high = Math.max(0, ...effects.map((effect) => effect.high));
  const share = (value: number): number => (high > low ? 6 + ((value - low) / (high - low)) * 88 : 50);
  const x = (value: number): string => `${share(value)}%`;
  const kept = changes.filter(({ verdict }) => verdict === 'keep').length;
  const tally = `${kept} of ${count(changes.length, 'change')}`;
  return (
    <div class="card ledger">
      <header>
        <code class="metric">{metric}</code>
        <span class="quiet">
          {direction ? `${direction} is better; ${tally} earned a place` : `this check needs ${tally}`}
        </span>
      </header>
      <table>
        <thead>
          <tr>
            <th scope="col">Change</th>
            <th scope="col" class="plot">
              Effect: right of the line is better
            </th>
            <th scope="col">Verdict</th>
          </tr>
        </thead>
        <tbody>
          {changes.map(({ id, description, files, added, removed, verdict, reason, effect, holdout }) => (
            <tr key={id} class={TONES[verdict]}>
              <th scope="row">
                {description}
                <span class="facts">
                  <span>{listed(files)}</span>
                  <span>
                    +{added} −{removed}
                  </span>
                </span>
              </th>
              <td class="plot">
                <svg aria-hidden="true">
                  <line class="zero" x1={x(0)} x2={x(0)} y1="0" y2="100%" />
                  {effect && (
                    <>
                      <rect
                        class={classes(holdout && !holdout.holds && 'unborne')}
                        x={x(Math.min(0, effect.estimate))}
                        width={`${Math.abs(share(effect.estimate) - share(0))}%`}
                        y="5"
                        height="14"
                        rx="2"
                      />
                      <line class="interval" x1={x(effect.low)} x2={x(effect.high)} y1="12" y2="12" />
                      <circle cx={x(effect.estimate)} cy="12" r="4" />
                    </>
                  )}
                </svg>
                <span class="quiet">{effect?.text ?? 'not measured'}</span>
                {holdout && (
                  <span class={classes('holdout', holdout.holds ? 'quiet' : 'bad')}>
                    On the holdout: {holdout.text}
                  </span>
                )}
              </td>
              <td>
                <span class="verdict">
                  <span class={`badge ${TONES[verdict]}`}>{verdict}</span>
                  <span class="quiet">{reason}</span>
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {earlier > 0 && <p class="quiet earlier">{count(earlier, 'earlier change')} not shown.</p>}
    </div>
  );
}
