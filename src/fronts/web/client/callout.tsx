import type { JSX } from 'preact';
import type { Overview, RewindScope, Standing } from '../model.ts';
import { Icon } from '../parts/icon.tsx';

const WAITS: Partial<Record<Standing, string>> = {
  stopped: 'The agent is stopped until you reply in its terminal.',
  asking: 'A call is held until you answer in the agent’s terminal.',
  lifted: 'To have the agent go on, send it a prompt in its terminal.',
};

type Props = { session: Overview; onRewind(step: number, scope: RewindScope): void };

/** What a watched session waits for, and what would help. */
export function Callout({ session: { standing, line, advice }, onRewind }: Props): JSX.Element | null {
  const waits = WAITS[standing];
  if (!waits && !advice) return null;
  const { step, fresh, text } = advice ?? {};
  return (
    <section class={`callout ${waits && standing !== 'lifted' ? 'stop' : 'warn'}`} aria-label="What to do">
      <div>
        {waits && <h2>{line}</h2>}
        <p>{[waits, text].filter(Boolean).join(' ')}</p>
      </div>
      {step && (
        <button type="button" class="primary" onClick={() => onRewind(step, fresh ? 'fresh' : 'both')}>
          <Icon name="rewind" />
          {fresh ? 'Start over…' : `Rewind to step ${step}…`}
        </button>
      )}
    </section>
  );
}
