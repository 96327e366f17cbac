import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { RewindPreview, RewindScope } from '../model.ts';
import { Icon } from '../parts/icon.tsx';
import { Alert, Dialog } from './common.tsx';
import { type Failure, inTab, post } from './data.ts';
import { FilesPreview, PromptPreview } from './rewind-preview.tsx';

const SCOPES: [RewindScope, string][] = [
  ['both', 'Files and conversation'],
  ['files', 'Files only'],
  ['conversation', 'Conversation only'],
  ['fresh', 'Files, and a new conversation'],
];

type Props = { session: string; step: number; scope: RewindScope; onClose(): void; onDone(): void };

export function RewindDialog({ session, step, onClose, onDone, ...first }: Props): JSX.Element {
  const [request, setRequest] = useState({ scope: first.scope, force: false });
  const [preview, setPreview] = useState<RewindPreview>();
  // Kept in the tab, so that neither Escape nor a reload loses what was typed.
  const draft = `correction ${session}`;
  const [words, setWords] = useState(inTab(draft) ?? '');
  const [failure, setFailure] = useState<Failure>();
  const [busy, setBusy] = useState(false);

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

  function type(text: string): void {
    setWords(text);
    inTab(draft, text);
  }

  async function apply(): Promise<void> {
    setBusy(true);
    await post(`/rewinds/${preview?.id}/apply`, { message: words }).then(onDone, setFailure);
    setBusy(false);
  }

  return (
    <Dialog title={`Rewind to just before step ${preview?.step ?? step}`} onClose={onClose}>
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
        <label for="correction">
          <strong>Your correction</strong>{' '}
          <span class="quiet">What should the agent do differently? Any insults and shouting are taken out.</span>
        </label>
        <textarea id="correction" rows={2} value={words} onInput={({ currentTarget }) => type(currentTarget.value)} />
        {!preview && !failure && (
          <p class="quiet" role="status">
            Working out what would change…
          </p>
        )}
        {preview && <FilesPreview preview={preview} />}
        {preview && <PromptPreview preview={preview} words={words} />}
      </div>
      <footer>
        <Alert problem={failure} />
        <span class="quiet">The original session stays as it is, and this can be undone.</span>
        {failure?.canForce && (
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
          <button type="button" class="primary" disabled={busy || !preview} onClick={apply}>
            <Icon name="rewind" />
            Rewind
          </button>
        )}
      </footer>
    </Dialog>
  );
}
