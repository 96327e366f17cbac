import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ago, count } from '../../../base/text/plain.ts';
import type { Rewound, Undone } from '../model.ts';
import { Alert, Command, List } from './common.tsx';
import { type Failure, post } from './data.ts';

function Conflicts({ conflicts, proposals }: Pick<Undone, 'conflicts' | 'proposals'>): JSX.Element {
  return (
    <>
      <List title="Conflicts: these were left exactly as they were" lines={conflicts} tone="stop" />
      {proposals && (
        <p class="quiet">
          The other side of each conflict is in <code>{proposals}</code>
        </p>
      )}
    </>
  );
}

function TakenBack({ undone }: { undone: Undone }): JSX.Element {
  const { restored, conflicts } = undone;
  const left = conflicts.length ? `, and ${conflicts.length} did not` : '';
  return (
    <section class={`rewind-outcome ${left ? 'warn' : 'good'}`} aria-label="The rewind">
      <h2 aria-live="polite">{left ? 'The rewind was only partly taken back' : 'The rewind was taken back'}</h2>
      <p>
        {count(restored.length, 'file')} came back{left}. Go on in this session, which was never changed.
      </p>
      <Conflicts {...undone} />
    </section>
  );
}

type Props = { session: string; rewound: Rewound; onChange(): void };

/** A session's latest rewind and the way on from it, for as long as it stands. */
export function RewoundPanel({ session, rewound, onChange }: Props): JSX.Element | null {
  const { at, step, restored, conflicts, command, prompt, message, diff, wentOn } = rewound;
  const [undone, setUndone] = useState<Undone>();
  const [failure, setFailure] = useState<Failure>();
  const [busy, setBusy] = useState(false);
  if (undone) return <TakenBack undone={undone} />;
  if (rewound.undone)
    return wentOn ? null : (
      <p class="notice" role="status">
        The rewind to just before step {step} has been undone.
      </p>
    );

  async function undo(force: boolean): Promise<void> {
    setBusy(true);
    setFailure(undefined);
    await post<Undone>(`/sessions/${session}/undo`, { at, force }).then(setUndone, setFailure);
    setBusy(false);
    onChange();
  }

  return (
    <section class={`rewind-outcome ${conflicts.length ? 'warn' : wentOn ? '' : 'good'}`} aria-label="The rewind">
      <header>
        <h2 aria-live="polite">Rewound to just before step {step}</h2>
        <p>
          {count(restored.length, 'file')} went back, {ago(at)}.{wentOn && ' This session has gone on since.'}
        </p>
        {failure?.canForce && (
          <button type="button" disabled={busy} onClick={() => undo(true)}>
            The agent is gone
          </button>
        )}
        <button type="button" disabled={busy} onClick={() => undo(false)}>
          Undo
        </button>
      </header>
      <Alert problem={failure} />
      <Conflicts {...rewound} />
      {message?.trim() && <p class="said user">{message}</p>}
      {(command || !wentOn) && (
        <>
          <h3>
            {command
              ? 'To go on, run this in a terminal'
              : 'The conversation still holds those changes, so tell the agent'}
          </h3>
          <Command text={command ?? prompt} />
        </>
      )}
      {diff && (
        <p class="quiet">
          The abandoned changes are in <code>{diff}</code>
        </p>
      )}
    </section>
  );
}
