import type { ComponentChildren, JSX } from 'preact';
import { count, duration } from '../../../base/text/plain.ts';
import type { Amount, Cause } from '../../../engine/waste.ts';
import type { SessionRow } from '../model.ts';
import { compact, detectorTitle } from './words.ts';

const MAX_CAUSES = 5;
const MAX_BADGES = 3;

/** The total, and its commonest causes. `label` can make a cause a link. */
export function WasteSummary(props: {
  waste: Amount;
  causes: Cause[];
  about: string;
  label?(cause: Cause): ComponentChildren;
}): JSX.Element {
  const { waste, causes, about, label = ({ detector }) => detectorTitle(detector) } = props;
  const most = Math.max(...causes.map(({ sessions }) => sessions));
  const figures = [
    ['Time', waste.ms ? duration(waste.ms) : 'unknown'],
    ['Tool calls', compact(waste.calls)],
    ['Tokens', waste.tokens ? compact(waste.tokens) : 'unknown'],
  ];
  return (
    <section class="card waste" aria-label="Spent after the trouble began">
      <div>
        <h2>Spent after the trouble began</h2>
        <dl>
          {figures.map(([name, value]) => (
            <div>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <p class="quiet">{about} Findings that overlap count once, and a pause for ten minutes at most.</p>
      </div>
      <table aria-label="The commonest causes">
        <tbody>
          {causes.slice(0, MAX_CAUSES).map((cause) => (
            <tr>
              <th scope="row">{label(cause)}</th>
              <td class="bar">
                <svg aria-hidden="true">
                  <rect width={`${(100 * cause.sessions) / most}%`} height="100%" rx="3" />
                </svg>
              </td>
              <td>{count(cause.sessions, 'session')}</td>
              <td class="quiet">{count(cause.calls, 'call')}</td>
            </tr>
          ))}
          {causes.length > MAX_CAUSES && (
            <tr>
              <td class="quiet" colSpan={4}>
                and {count(causes.length - MAX_CAUSES, 'rarer cause')}
              </td>
            </tr>
          )}
        </tbody>
      </table>
    </section>
  );
}

/** The end of a session's row: what went wrong in it, and what that cost. */
export function RowTrouble({ alarms, waste }: Pick<SessionRow, 'alarms' | 'waste'>): JSX.Element | null {
  if (alarms.length === 0) return null;
  const { calls, tokens, ms } = waste;
  return (
    <>
      <span class="badges">
        {alarms.slice(0, MAX_BADGES).map(({ detector, severity }) => (
          <span class={`badge ${severity}`} title={`${detector}: ${severity}`}>
            {detectorTitle(detector)}
          </span>
        ))}
        {alarms.length > MAX_BADGES && <span class="badge">+{alarms.length - MAX_BADGES}</span>}
      </span>
      <span class="spent" title="Spent after the trouble began">
        {calls > 0 && <strong>{count(calls, 'call')} spent</strong>}
        {calls > 0 && (
          <span>
            {[ms >= 1000 && duration(ms), tokens > 0 && `${compact(tokens)} tokens`].filter(Boolean).join(' · ')}
          </span>
        )}
      </span>
    </>
  );
}
