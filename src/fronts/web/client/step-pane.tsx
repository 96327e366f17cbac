import type { JSX } from 'preact';
import { duration } from '../../../base/text/plain.ts';
import type { Overview, StepDetail } from '../model.ts';
import type { StepLink } from '../parts/finding.tsx';
import { isShown, onsetOf, stepOf, toneOf } from '../parts/findings.ts';
import { Icon } from '../parts/icon.tsx';
import { StepBody } from '../parts/step.tsx';
import { classes, detectorTitle } from '../parts/words.ts';
import { Alert } from './common.tsx';
import { useFetched } from './data.ts';

type Props = { session: Overview; step: number; link: StepLink; onRewind(step: number): void };

export function StepPane({ session, step, link, onRewind }: Props): JSX.Element {
  const { data, failure } = useFetched<StepDetail>(`/sessions/${session.key}/steps/${step}`, session.revision);
  // The last step stays up until the next has come, so that moving through them does not flicker.
  const shown = data?.step ?? step;
  const here = session.findings.filter(
    (finding) => isShown(finding) && [onsetOf(finding), stepOf(finding)].includes(shown),
  );
  return (
    <section class="step-pane" aria-label="Selected step">
      <header>
        <h2>Step {shown}</h2>
        <p class="facts">
          {data && <span>{data.tool ?? 'Prompt'}</span>}
          {data?.result && <span class={classes(data.tone)}>{data.result}</span>}
          {data?.durationMs ? <span>{duration(data.durationMs)}</span> : null}
          {data?.at ? <span>{new Date(data.at).toTimeString().slice(0, 8)}</span> : null}
        </p>
        {session.live && (
          <button type="button" title="Go back to just before this step (r)" onClick={() => onRewind(shown)}>
            <Icon name="rewind" />
            Rewind to here…
          </button>
        )}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div key={shown} class="scrolls" tabIndex={0}>
        <Alert problem={failure} />
        {here.map((finding) => (
          <p class={`notice onset ${toneOf(finding)}`}>
            <Icon name="flag" /> <strong>{detectorTitle(finding.detector)}</strong>
            {stepOf(finding) === shown ? `: ${finding.message}` : ' begins here.'}
          </p>
        ))}
        {data && <StepBody detail={data} receipts={session.receipts} link={link} />}
      </div>
    </section>
  );
}
