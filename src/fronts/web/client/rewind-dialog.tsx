import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { count } from '../../../base/text/plain.ts';
import type { RewindPreview, RewindScope, Rewound, Undone } from '../model.ts';
import { Icon } from '../parts/icon.tsx';
import { Diff } from '../parts/step.tsx';
import { Alert, Command, Dialog } from './common.tsx';
import { type Failure, post } from './data.ts';

const MAX_LISTED = 30;
const SCOPES: [RewindScope, string][] = [
  ['both', 'Files and conversation'],
  ['files', 'Files only'],
  ['conversation', 'Conversation only'],
  ['fresh', 'Files, and a new conversation'],
];

function List({ title, lines, tone = '' }: { title: string; lines: string[]; tone?: string }): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <div class={`notice ${tone}`}>
      <strong>{title}</strong>
      <ul>
        {lines.slice(0, MAX_LISTED).map((line) => (
          <li>{line}</li>
        ))}
        {lines.length > MAX_LISTED && <li>and {lines.length - MAX_LISTED} more</li>}
      </ul>
    </div>
  );
}

function Preview({ preview }: { preview: RewindPreview }): JSX.Element {
  const { widened, restored, diffs } = preview;
  return (
    <>
      {widened && <p class="notice warn">{widened}</p>}
      <List title="Conflicts: these stay exactly as they are" lines={preview.conflicts} tone="stop" />
      <List title="What this cannot undo" lines={preview.cannotUndo} tone="warn" />
      <h3>{restored.length ? `${count(restored.length, 'file')} will go back` : 'No file will change'}</h3>
      {diffs.map((diff) => (
        <Diff diff={diff} />
      ))}
      <List title="These go back too" lines={restored.slice(diffs.length)} />
      <List title="Other changes, which stay" lines={preview.kept} />
      <List title="Your later prompts, which the agent will not see" lines={preview.droppedPrompts} />
    </>
  );
}

function Outcome({ rewound, undone, prompt }: { rewound: Rewound; undone?: Undone; prompt: string }): JSX.Element {
  const { restored, conflicts, proposals } = undone ?? rewound;
  return (
    <>
      <p class="notice good" role="status">
        <strong>{undone ? 'Undone.' : 'Done.'}</strong> {count(restored.length, 'file')}{' '}
        {undone ? 'came back. Go on in the original session, which was never changed.' : 'went back.'}
      </p>
      <List title="Conflicts: these stay exactly as they are" lines={conflicts} tone="stop" />
      {proposals && (
        <p class="quiet">
          The other side of each conflict is in <code>{proposals}</code>
        </p>
      )}
      {!undone && (
        <>
          <h3>
            {rewound.command
              ? 'To go on, run this in a terminal'
              : 'The conversation still holds those changes, so tell the agent'}
          </h3>
          <Command text={rewound.command ?? prompt} />
          {rewound.diff && (
            <p class="quiet">
              The abandoned changes are in <code>{rewound.diff}</code>
            </p>
          )}
        </>
      )}
    </>
  );
}

type Props = { session: string; step: number; scope: RewindScope; onClose(): void };

export function RewindDialog({ session, step, onClose, ...first }: Props): JSX.Element {
  const [request, setRequest] = useState({ scope: first.scope, force: false });
  const [preview, setPreview] = useState<RewindPreview>();
  const [edited, setEdited] = useState<string>();
  const [rewound, setRewound] = useState<Rewound>();
  const [undone, setUndone] = useState<Undone>();
  const [failure, setFailure] = useState<Failure>();
  const [busy, setBusy] = useState(false);
  const prompt = edited ?? preview?.prompt ?? '';

  useEffect(() => {
    let current = true;
    setPreview(undefined);
    setFailure(undefined);
    post<RewindPreview>(`/sessions/${session}/rewinds`, { step, ...request }).then(
      (made) => current && setPreview(made),
      (why: Failure) => current && setFailure(why),
    );
    return () => {
      current = false;
    };
  }, [request]);

  async function act<Result>(action: string, then: (result: Result) => void): Promise<void> {
    setBusy(true);
    setFailure(undefined);
    await post<Result>(`/rewinds/${preview?.id}/${action}`, { prompt }).then(then, setFailure);
    setBusy(false);
  }

  const place = `just before step ${preview?.step ?? step}`;
  if (rewound) {
    return (
      <Dialog title={undone ? 'The rewind was taken back' : `Rewound to ${place}`} onClose={onClose}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <div key="outcome" class="scrolls" tabIndex={0} ref={(element) => element?.focus()}>
          <Alert problem={failure} />
          <Outcome rewound={rewound} undone={undone} prompt={prompt} />
        </div>
        <footer key="after">
          {!undone && rewound.restored.length > 0 && (
            <button type="button" disabled={busy} onClick={() => act('undo', setUndone)}>
              Undo
            </button>
          )}
          <button type="button" class="primary" onClick={onClose}>
            Done
          </button>
        </footer>
      </Dialog>
    );
  }
  const canForce = failure?.next?.includes('--force');
  return (
    <Dialog title={`Rewind to ${place}`} onClose={onClose}>
      <div class="scrolls">
        <fieldset class="choices">
          <legend>What goes back</legend>
          {SCOPES.map(([scope, label]) => (
            <label>
              <input
                type="radio"
                name="scope"
                checked={request.scope === scope}
                onChange={() => setRequest({ ...request, scope })}
              />
              {label}
            </label>
          ))}
        </fieldset>
        <Alert
          problem={
            canForce
              ? { message: failure?.message ?? '', next: 'Stop it with Esc in its terminal, then preview again.' }
              : failure
          }
        />
        {!preview && !failure && (
          <p class="quiet" role="status">
            Working out what would change…
          </p>
        )}
        {preview && (
          <>
            <Preview preview={preview} />
            <label for="prompt">
              <strong>The amended prompt</strong> <span class="quiet">Add what the agent should do differently.</span>
            </label>
            <textarea
              id="prompt"
              rows={7}
              value={prompt}
              onInput={({ currentTarget }) => setEdited(currentTarget.value)}
            />
          </>
        )}
      </div>
      <footer>
        <span class="quiet">The original session stays as it is, and this can be undone.</span>
        {canForce && (
          <button type="button" onClick={() => setRequest({ ...request, force: true })}>
            The agent is gone
          </button>
        )}
        <button type="button" onClick={onClose}>
          Cancel
        </button>
        {failure ? (
          <button type="button" class="primary" onClick={() => setRequest({ ...request })}>
            Preview again
          </button>
        ) : (
          <button
            type="button"
            class="primary"
            disabled={busy || !preview || !prompt.trim()}
            onClick={() => act('apply', setRewound)}
          >
            <Icon name="rewind" />
            Rewind
          </button>
        )}
      </footer>
    </Dialog>
  );
}
