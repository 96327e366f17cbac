import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { ListQuery, SessionList } from '../model.ts';
import { Icon } from '../parts/icon.tsx';
import { agentName, folderName } from '../parts/words.ts';
import { useKeys } from './hooks.ts';

export const PAGE = 50;
export const NO_FILTER: ListQuery = { search: '', agent: '', project: '', days: 0, limit: PAGE };
const PERIODS = new Map([
  [0, 'All time'],
  [1, 'Last 24 hours'],
  [7, 'Last 7 days'],
  [30, 'Last 30 days'],
]);

export const filterIn = (query: URLSearchParams): ListQuery => ({
  search: query.get('search') ?? '',
  agent: query.get('agent') ?? '',
  project: query.get('project') ?? '',
  days: PERIODS.has(Number(query.get('days'))) ? Number(query.get('days')) : 0,
  limit: Math.max(PAGE, Math.trunc(Number(query.get('limit'))) || 0),
});

/** "?days=7", with only what differs from no filter. */
export function queryOf(filter: ListQuery): string {
  const set = Object.entries(filter).filter(([name, value]) => value !== NO_FILTER[name as keyof ListQuery]);
  return set.length ? `?${new URLSearchParams(set.map(([name, value]) => [name, String(value)]))}` : '';
}

/** A folder's name, or its whole path where another has that name too. */
function projectName(path: string, all: string[]): string {
  const name = folderName(path);
  return all.some((other) => other !== path && folderName(other) === name) ? path : name;
}

type Props = {
  filter: ListQuery;
  list: SessionList;
  onChange(filter: ListQuery): void;
  /** Enter opens the first result, and Down moves to it. */
  onResult(wish: 'open' | 'focus'): void;
};

export function Filters({ filter, list: { agents, projects }, onChange, onResult }: Props): JSX.Element {
  const search = useRef<HTMLInputElement>(null);
  useKeys({
    '/': () => {
      search.current?.focus();
      search.current?.select();
    },
  });
  const change = (part: Partial<ListQuery>): void => onChange({ ...filter, ...part, limit: PAGE });
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'ArrowDown')) return;
    event.preventDefault();
    onResult(event.key === 'Enter' ? 'open' : 'focus');
  }
  const choice = (label: string, value: string, options: string[][], pick: (value: string) => void): JSX.Element => (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => pick(currentTarget.value)}>
      {options.map(([key, name]) => (
        <option key={key} value={key}>
          {name}
        </option>
      ))}
    </select>
  );
  const byName = projects
    .map((path) => [path, projectName(path, projects)] as const)
    .sort(([, a], [, b]) => a.localeCompare(b));
  return (
    <search class="filters">
      <label class="field">
        <Icon name="search" />
        <input
          ref={search}
          type="search"
          aria-label="Search sessions"
          placeholder="Prompt, project or finding"
          value={filter.search}
          onInput={({ currentTarget }) => change({ search: currentTarget.value })}
          onKeyDown={onKeyDown}
        />
      </label>
      {choice('Project', filter.project, [['', 'All projects'], ...byName.map((pair) => [...pair])], (project) =>
        change({ project }),
      )}
      {choice(
        'Agent',
        filter.agent,
        [['', 'All agents'], ...agents.map((agent) => [agent, agentName(agent)])],
        (agent) => change({ agent }),
      )}
      {choice(
        'Period',
        String(filter.days),
        [...PERIODS].map(([days, name]) => [String(days), name]),
        (days) => change({ days: Number(days) }),
      )}
    </search>
  );
}
