import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { count } from '../../../base/text/plain.ts';
import type { Group, SessionList, SessionRow } from '../model.ts';
import { Icon } from '../parts/icon.tsx';
import { agentName, compact, detectorTitle, folderName, titleOf, when } from '../parts/words.ts';
import { Alert, Command, StandingLabel, Waiting } from './common.tsx';
import { useLive } from './data.ts';
import { useKeys, useTitle } from './hooks.ts';

const PAGE = 50;
const MAX_BADGES = 3;
const GROUPS: [Group, string][] = [
  ['needs', 'Needs you'],
  ['working', 'At work'],
  ['dug', 'With findings'],
  ['rest', 'No findings'],
];

/** Outlives the page, so that going back from a session finds the list as it was. */
let lastFilter = { search: '', agent: '', limit: PAGE };

function Row({ row }: { row: SessionRow }): JSX.Element {
  const { key, agent, project, standing, steps, tokens, activeAt, alarms, line } = row;
  return (
    <a class="session-row" href={`#/sessions/${key}`}>
      <span class="about">
        <span class="title">{titleOf(row)}</span>
        {line && <span class="line">{line}</span>}
        <span class="facts">
          <StandingLabel standing={standing} />
          {project && <span title={project}>{folderName(project)}</span>}
          <span>{agentName(agent)}</span>
          <span>{count(steps, 'step')}</span>
          {tokens && <span>{compact(tokens)} tokens</span>}
        </span>
      </span>
      <span class="badges">
        {alarms.slice(0, MAX_BADGES).map(({ detector, severity }) => (
          <span class={`badge ${severity}`} title={`${detector}: ${severity}`}>
            {detectorTitle(detector)}
          </span>
        ))}
        {alarms.length > MAX_BADGES && <span class="badge">+{alarms.length - MAX_BADGES}</span>}
      </span>
      <span class="when">{when(activeAt)}</span>
    </a>
  );
}

function NoSessions(): JSX.Element {
  return (
    <div class="empty">
      <h2>No sessions yet</h2>
      <p>Install the hooks, then start your agent. Its session appears here as it works.</p>
      <Command text="stopdigging init" />
      <p>Or look at sessions that were saved somewhere else.</p>
      <Command text="stopdigging ui PATH" />
    </div>
  );
}

function summaryOf({ total, waiting, unread }: SessionList): string {
  const reading = unread > 1 ? ` Reading ${count(unread, 'more file')}…` : unread ? ' Reading…' : '';
  if (total === 0) return reading;
  return `${count(total, 'session')}; ${waiting ? `${waiting} ${waiting === 1 ? 'needs' : 'need'}` : 'none needs'} you.${reading}`;
}

export function SessionsPage(): JSX.Element {
  const [filter, setFilter] = useState(lastFilter);
  lastFilter = filter;
  const query = new URLSearchParams({ ...filter, limit: String(filter.limit) });
  const { data, failure } = useLive<SessionList>(`/sessions?${query}`, ({ unread }) => unread > 0);
  const search = useRef<HTMLInputElement>(null);
  const move = (by: number): void => {
    const rows = [...document.querySelectorAll<HTMLElement>('.session-row')];
    rows[Math.max(0, rows.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
  };
  useKeys({ j: () => move(1), k: () => move(-1), '/': () => search.current?.focus() });
  useTitle(data?.waiting ? `(${data.waiting}) Sessions` : 'Sessions');
  if (!data) return <Waiting problem={failure} />;

  const { rows, counts, total, agents, unread, problems } = data;
  const hidden = Object.values(counts).reduce((sum, amount) => sum + amount) - rows.length;
  return (
    <div class="page narrow" aria-busy={unread > 0}>
      <header class="page-head">
        <div>
          <h1>Sessions</h1>
          <p class="quiet">{summaryOf(data)}</p>
        </div>
        {total > 0 && (
          <search class="filters">
            <label class="field">
              <Icon name="search" />
              <input
                ref={search}
                type="search"
                aria-label="Search sessions"
                placeholder="Prompt, project or finding"
                value={filter.search}
                onInput={({ currentTarget }) => setFilter({ ...filter, search: currentTarget.value, limit: PAGE })}
                onKeyDown={({ key }) => key === 'Enter' && move(1)}
              />
            </label>
            <select
              aria-label="Agent"
              value={filter.agent}
              onChange={({ currentTarget }) => setFilter({ ...filter, agent: currentTarget.value, limit: PAGE })}
            >
              <option value="">All agents</option>
              {agents.map((agent) => (
                <option key={agent} value={agent}>
                  {agentName(agent)}
                </option>
              ))}
            </select>
          </search>
        )}
      </header>
      <Alert problem={failure} />
      {problems.length > 0 && (
        <details class="notice warn" open={problems.length < 3}>
          <summary>Not everything could be read</summary>
          {problems.map((problem) => (
            <p>{problem}</p>
          ))}
        </details>
      )}
      {total + unread === 0 && <NoSessions />}
      {total > 0 && rows.length === 0 && (
        <div class="empty">
          <h2>No session matches</h2>
          <p>The search looks at first prompts, projects, session ids and the names of findings.</p>
          <button type="button" onClick={() => setFilter({ search: '', agent: '', limit: PAGE })}>
            Show all sessions
          </button>
        </div>
      )}
      {GROUPS.filter(([group]) => rows.some((row) => row.group === group)).map(([group, title]) => (
        <section key={group} class={`group ${group}`} aria-label={title}>
          <h2>
            {title} <span class="quiet">{counts[group]}</span>
          </h2>
          <ul class="card">
            {rows
              .filter((row) => row.group === group)
              .map((row) => (
                <li key={row.key}>
                  <Row row={row} />
                </li>
              ))}
          </ul>
        </section>
      ))}
      {hidden > 0 && (
        <button type="button" class="more" onClick={() => setFilter({ ...filter, limit: filter.limit + PAGE * 2 })}>
          Show more ({count(hidden, 'session')} left)
        </button>
      )}
    </div>
  );
}
