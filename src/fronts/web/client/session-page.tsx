import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { count } from '../../../base/text/plain.ts';
import { isAlarm } from '../../../events/finding.ts';
import type { Overview, RewindScope } from '../model.ts';
import { onsetOf, usualStep } from '../parts/finding.tsx';
import { Icon } from '../parts/icon.tsx';
import { agentName, compact, duration, folderName, titleOf, when } from '../parts/words.ts';
import { Charts } from './charts.tsx';
import { Alert, Notices, StandingLabel, Waiting } from './common.tsx';
import { useLive } from './data.ts';
import { Findings } from './findings.tsx';
import { useKeys, useTitle } from './hooks.ts';
import { RewindDialog } from './rewind-dialog.tsx';
import { StepList } from './step-list.tsx';
import { StepPane } from './step-pane.tsx';

function Head({ session }: { session: Overview }): JSX.Element {
  const { standing, project, projectKey, agent, steps, tokens, startedAt, activeAt, reading } = session;
  return (
    <header class="session-head">
      <h1 title={titleOf(session)}>{titleOf(session)}</h1>
      <p class="facts">
        <StandingLabel standing={standing} />
        {project && (
          <span title={project}>
            {projectKey ? <a href={`#/projects/${projectKey}`}>{folderName(project)}</a> : folderName(project)}
          </span>
        )}
        <span>{agentName(agent)}</span>
        <span>
          {count(steps, 'step')}
          {reading && ' so far…'}
        </span>
        {tokens && <span>{compact(tokens)} tokens</span>}
        {startedAt && activeAt > startedAt && <span>{duration(activeAt - startedAt)}</span>}
        <span title={new Date(activeAt).toLocaleString()}>last active {when(activeAt)}</span>
        <code class="id">{session.session}</code>
      </p>
    </header>
  );
}

export function SessionPage({ id, linked }: { id: string; linked?: number }): JSX.Element {
  const { data: session, failure, reload } = useLive<Overview>(`/sessions/${id}`, ({ reading }) => reading);
  const [picked, setPicked] = useState(linked);
  const [rewind, setRewind] = useState<{ step: number; scope: RewindScope }>();
  useLayoutEffect(() => setPicked(linked), [linked]);
  const within = (wanted: number): number => Math.max(1, Math.min(session?.steps ?? 1, wanted));
  const step = within(picked ?? (session ? usualStep(session) : 1));
  const select = (wanted: number | undefined): void => {
    if (wanted === undefined) return;
    setPicked(within(wanted));
    history.replaceState(null, '', `#/sessions/${id}/${within(wanted)}`);
  };
  const rewindTo = (to: number): void => setRewind({ step: to, scope: 'both' });
  const onsets = (session?.findings ?? [])
    .filter(isAlarm)
    .map(onsetOf)
    .sort((a, b) => a - b);
  const runs = (session?.grid.runs ?? []).map((run) => run.step);
  useKeys({
    j: () => select(step + 1),
    k: () => select(step - 1),
    n: () => select(onsets.find((at) => at > step) ?? onsets[0]),
    p: () => select(onsets.findLast((at) => at < step) ?? onsets.at(-1)),
    ']': () => select(runs.find((at) => at > step)),
    '[': () => select(runs.findLast((at) => at < step)),
    r: session?.live ? () => rewindTo(step) : undefined,
  });
  useTitle(session && titleOf(session));
  if (!session) return <Waiting problem={failure} />;

  const { standing, line, advice } = session;
  const waits = standing === 'stopped' || standing === 'asking';
  const advised = advice?.step;
  return (
    <div class="page session" aria-busy={session.reading}>
      <Head session={session} />
      <Alert problem={failure ?? (standing === 'unreadable' ? { message: line ?? '' } : undefined)} />
      <Notices lines={session.notices} />
      {(waits || advice) && (
        <section class={`callout ${waits ? 'stop' : 'warn'}`} aria-label="What to do">
          <div>
            {waits && <h2>{line}</h2>}
            <p>
              {standing === 'stopped' && 'The agent is stopped until you reply in its terminal. '}
              {standing === 'asking' && 'A call is held until you answer in the agent’s terminal. '}
              {advice?.text}
            </p>
          </div>
          {advised && (
            <button
              type="button"
              class="primary"
              onClick={() => setRewind({ step: advised, scope: advice.fresh ? 'fresh' : 'both' })}
            >
              <Icon name="rewind" />
              {advice.fresh ? 'Start over…' : `Rewind to step ${advised}…`}
            </button>
          )}
        </section>
      )}
      {session.steps > 0 && (
        <div class="session-body">
          <Findings session={session} step={step} onStep={select} onRewind={rewindTo} onChange={reload} />
          <div class="session-main">
            <Charts session={session} step={step} onStep={select} />
            <div class="card steps">
              <StepList session={session} step={step} onStep={select} />
              <StepPane session={session} step={step} onRewind={rewindTo} />
            </div>
          </div>
        </div>
      )}
      {rewind && <RewindDialog session={id} {...rewind} onClose={() => setRewind(undefined)} />}
    </div>
  );
}
