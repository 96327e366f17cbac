import type { JSX } from 'preact';
import { count } from '../../../base/text/plain.ts';
import type { RewindPreview } from '../model.ts';
import { Diff } from '../parts/step.tsx';
import { List } from './common.tsx';

export function FilesPreview({ preview }: { preview: RewindPreview }): JSX.Element {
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

/** The whole prompt. Only the marked words are the user's; the rest is made anew with each preview. */
export function PromptPreview({
  preview: { generated },
  words,
}: {
  preview: RewindPreview;
  words: string;
}): JSX.Element {
  const { request, standIn, note } = generated;
  return (
    <section class="amended" aria-label="The amended prompt">
      <h3>What the agent will be told</h3>
      <div>
        {request && <p>{request}</p>}
        {words.trim() ? <p class="own">{words.trim()}</p> : standIn && <p>{standIn}</p>}
        {note && <p>{note}</p>}
      </div>
    </section>
  );
}
