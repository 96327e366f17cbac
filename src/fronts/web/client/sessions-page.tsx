import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { count } from '../../../base/text/plain.ts';
import { GROUPS, type Group, type SessionList, type SessionRow } from '../model.ts';
import { RowTrouble, WasteSummary } from '../parts/waste.tsx';
import { agentName, detectorTitle, folderName, titleOf, when } from '../parts/words.ts';
import { Alert, Command, StandingLabel, Waiting } from './common.tsx';
import { inTab, useLive } from './data.ts';
import { useKeys, useTitle } from './hooks.ts';
import { listAddress, type Route, setAddress, usePlace } from './place.ts';
import { Filters, filterIn, NO_FILTER, PAGE, queryOf } from './session-filters.tsx';

const TITLES: Record<Group, string> = {
  needs: 'Needs you',
  working: 'At work',
  dug: 'With findings',
  rest: 'No findings',
};

const rowElements = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('.session-row')];

function move(by: number): void {
  const rows = rowElements();
  rows[Math.max(0, rows.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
}

function moveByArrow(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  move(event.key === 'ArrowDown' ? 1 : -1);
}

function Row({ row }: { row: SessionRow }): JSX.Element {
  const { key, agent, project, standing, toolCalls, activeAt, line } = row;
  return (
    <a
      class="session-row"
      id={`row-${key}`}
      href={`#/sessions/${key}`}
      onClick={() => inTab('opened', key)}
      onKeyDown={moveByArrow}
    >
      <span class="about">
        <span class="title">{titleOf(row)}</span>
        {line && <span class="line">{line}</span>}
        <span class="facts">
          <StandingLabel standing={standing} />
          {project && <span title={project}>{folderName(project)}</span>}
          <span>{agentName(agent)}</span>
          <span>{count(toolCalls, 'call')}</span>
          <span>{when(activeAt)}</span>
        </span>
      </span>
      <RowTrouble {...row} />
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

export function SessionsPage({ route }: { route: Route }): JSX.Element {
  const [chosen, choose] = useState({ route, filter: filterIn(route.query) });
  const filter = chosen.route === route ? chosen.filter : filterIn(route.query);
  const setFilter = (next: typeof filter): void => {
    choose({ route, filter: next });
    setAddress(`#/${queryOf(next)}`);
  };
  listAddress(`#/${queryOf(filter)}`);
  const { data, failure } = useLive<SessionList>(`/sessions${queryOf(filter)}`, ({ unread }) => unread > 0);
  // A key can be quicker than the results of what was typed before it.
  const [wish, setWish] = useState<'open' | 'focus'>();
  useLayoutEffect(() => {
    if (!wish || data?.search !== filter.search) return;
    rowElements()[0]?.[wish === 'open' ? 'click' : 'focus']();
    setWish(undefined);
  });
  usePlace(route, Boolean(data));
  useLayoutEffect(
    () => document.getElementById(`row-${inTab('opened')}`)?.focus({ preventScroll: true }),
    [Boolean(data)],
  );
  useKeys({ j: () => move(1), k: () => move(-1) });
  useTitle(data?.waiting ? `(${data.waiting}) Sessions` : 'Sessions');
  if (!data) return <Waiting problem={failure} />;

  const { rows, counts, total, troubled, unread, problems } = data;
  const found = Object.values(counts).reduce((sum, amount) => sum + amount);
  const hidden = found - rows.length;
  const group = (name: Group): JSX.Element | false =>
    rows.some((row) => row.group === name) && (
      <section key={name} class={`group ${name}`} aria-label={TITLES[name]}>
        <h2>
          {TITLES[name]} <span class="quiet">{counts[name]}</span>
        </h2>
        <ul class="card">
          {rows
            .filter((row) => row.group === name)
            .map((row) => (
              <li key={row.key}>
                <Row row={row} />
              </li>
            ))}
        </ul>
      </section>
    );
  return (
    <div class="page narrow" aria-busy={unread > 0}>
      <header class="page-head">
        <div>
          <h1>Sessions</h1>
          <p class="quiet">{summaryOf(data)}</p>
        </div>
        {total > 0 && <Filters filter={filter} list={data} onChange={setFilter} onResult={setWish} />}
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
          <p>The search looks at whole first prompts, projects, session ids and the names of findings.</p>
          <button type="button" onClick={() => setFilter(NO_FILTER)}>
            Show all sessions
          </button>
        </div>
      )}
      {group('needs')}
      {troubled > 0 && (
        <WasteSummary
          {...data}
          about={`In ${troubled} of ${count(found, 'session')}${unread ? ' so far' : ''}.`}
          label={({ detector }) => (
            <a href={`#/${queryOf({ ...filter, search: detector, limit: PAGE })}`}>{detectorTitle(detector)}</a>
          )}
        />
      )}
      {GROUPS.filter((name) => name !== 'needs').map(group)}
      {hidden > 0 && (
        <button type="button" class="more" onClick={() => setFilter({ ...filter, limit: filter.limit + PAGE * 2 })}>
          Show more ({count(hidden, 'session')} left)
        </button>
      )}
    </div>
  );
}
