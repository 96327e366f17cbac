import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count } from '../../../base/text/plain.ts';
import type { Overview, RewindScope } from '../model.ts';
import type { StepLink } from '../parts/finding.tsx';
import { isShown, stepOf, usualStep } from '../parts/findings.ts';
import { Rounds } from '../parts/rounds.tsx';
import { agentName, amounts, compact, folderName, titleOf, when } from '../parts/words.ts';
import { Callout } from './callout.tsx';
import { Charts } from './charts.tsx';
import { Alert, Notices, StandingLabel, Waiting } from './common.tsx';
import { useLive } from './data.ts';
import { Findings } from './findings.tsx';
import { useKeys, useTitle } from './hooks.ts';
import { type Route, setAddress, usePlace } from './place.ts';
import { RewindDialog } from './rewind-dialog.tsx';
import { RewoundPanel } from './rewound.tsx';
import { StepList } from './step-list.tsx';
import { StepPane } from './step-pane.tsx';

function Head({ session }: { session: Overview }): JSX.Element {
  const { standing, project, projectKey, agent, steps, toolCalls, tokens, waste, activeAt, reading } = session;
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
          {reading ? ' so far…' : `, of which ${count(toolCalls, 'call')}`}
        </span>
        {tokens && <span>{compact(tokens)} tokens</span>}
        <span title={new Date(activeAt).toLocaleString()}>last active {when(activeAt)}</span>
        <code class="id">{session.session}</code>
      </p>
      {waste.calls > 0 && (
        <p>
          Spent after the trouble began: <strong>{amounts(waste)}</strong>
        </p>
      )}
    </header>
  );
}

export function SessionPage({ id, route }: { id: string; route: Route }): JSX.Element {
  const { data: session, failure, reload } = useLive<Overview>(`/sessions/${id}`, ({ reading }) => reading);
  const linked = Math.trunc(Number(route.parts[2])) || undefined;
  const [picked, setPicked] = useState(linked);
  const [rewind, setRewind] = useState<{ step: number; scope: RewindScope }>();
  const stepsCard = useRef<HTMLDivElement>(null);
  const reveal = (): void => stepsCard.current?.scrollIntoView({ block: 'nearest' });
  useLayoutEffect(() => setPicked(linked), [route]);
  usePlace(route, Boolean(session), linked ? reveal : undefined);

  const within = (wanted: number): number => Math.max(1, Math.min(session?.steps ?? 1, wanted));
  const step = within(picked ?? (session ? usualStep(session) : 1));
  const addressOf = (wanted: number): string => `#/sessions/${id}/${within(wanted)}`;
  /** A jump brings the step into view, and Back returns from it. */
  const select = (wanted: number | undefined, isJump = false): void => {
    if (wanted === undefined) return;
    setPicked(within(wanted));
    setAddress(addressOf(wanted), isJump);
    if (isJump) reveal();
  };
  const jump = (wanted: number | undefined): void => select(wanted, true);
  const link: StepLink = (to, label) => (
    <a
      href={addressOf(to)}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        jump(to);
      }}
    >
      {label}
    </a>
  );
  const walk = (wanted: number | undefined): void => {
    select(wanted);
    reveal();
  };
  const rewindTo = (to: number, scope: RewindScope = 'both'): void => setRewind({ step: to, scope });
  const found = (session?.findings ?? [])
    .filter(isShown)
    .map(stepOf)
    .sort((a, b) => a - b);
  const runs = (session?.grid.runs ?? []).map((run) => run.step);
  useKeys({
    j: () => walk(step + 1),
    k: () => walk(step - 1),
    n: () => jump(found.find((at) => at > step) ?? found[0]),
    p: () => jump(found.findLast((at) => at < step) ?? found.at(-1)),
    ']': () => walk(runs.find((at) => at > step)),
    '[': () => walk(runs.findLast((at) => at < step)),
    r: session?.live ? () => rewindTo(step) : undefined,
  });
  useTitle(session && titleOf(session));
  if (!session) return <Waiting problem={failure} />;

  const { standing, line, rewound, faults, receipts, prompts } = session;
  function onRewound(): void {
    setRewind(undefined);
    reload();
    scrollTo(0, 0);
  }
  return (
    <div class="page session" aria-busy={session.reading}>
      <Head session={session} />
      <Alert problem={failure ?? (standing === 'unreadable' ? { message: line ?? '' } : undefined)} />
      <Notices lines={session.notices} />
      <Callout session={session} onRewind={rewindTo} />
      {rewound && <RewoundPanel key={rewound.at} session={id} rewound={rewound} onChange={reload} />}
      {session.steps > 0 && (
        <div class="session-body">
          <Findings session={session} step={step} link={link} onRewind={rewindTo} onChange={reload} />
          <div class="session-main">
            {faults.map((story) => (
              <Rounds story={story} receipts={receipts} prompts={prompts} link={link} />
            ))}
            <Charts session={session} step={step} onStep={jump} />
            <div ref={stepsCard} class="card steps">
              <StepList session={session} step={step} onStep={select} />
              <StepPane session={session} step={step} link={link} onRewind={rewindTo} />
            </div>
          </div>
        </div>
      )}
      {rewind && <RewindDialog session={id} {...rewind} onClose={() => setRewind(undefined)} onDone={onRewound} />}
    </div>
  );
}
