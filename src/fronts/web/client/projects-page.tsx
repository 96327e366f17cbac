import type { JSX } from 'preact';
import { count } from '../../../base/text/plain.ts';
import type { ProjectRow, ProjectView } from '../model.ts';
import { folderName } from '../parts/words.ts';
import { Alert, Command, Notices, Waiting } from './common.tsx';
import { useLive } from './data.ts';
import { useTitle } from './hooks.ts';
import { LedgerChart } from './ledger-chart.tsx';
import { MapView } from './map-view.tsx';
import { type Route, usePlace } from './place.ts';

function Project({ id, route }: { id: string; route: Route }): JSX.Element {
  const { data, failure } = useLive<ProjectView>(`/projects/${id}`);
  useTitle(data && folderName(data.root));
  usePlace(route, Boolean(data));
  if (!data) return <Waiting problem={failure} />;
  const { root, ledgers, map, notices } = data;
  return (
    <div class="project">
      <header>
        <h1>{folderName(root)}</h1>
        <p class="quiet root">{root}</p>
      </header>
      <Alert problem={failure} />
      <section class="group" aria-label="Ledger">
        <h2>Ledger</h2>
        {ledgers.map((ledger) => (
          <LedgerChart ledger={ledger} />
        ))}
        {ledgers.length === 0 && (
          <div class="card empty">
            <h3>No change has been measured yet</h3>
            <p>Name a command that prints your metric, and each change’s effect on it is charted here.</p>
            <Command text="stopdigging prune --metric 'python evaluate.py' --higher --base main" />
          </div>
        )}
      </section>
      <section class="group" aria-label="Algorithm map">
        <h2>Algorithm map</h2>
        <Notices lines={notices} />
        {map && (map.drawing || map.sections.length > 0) ? (
          <MapView map={map} />
        ) : (
          <div class="card empty">
            <h3>No map to show</h3>
            <p>
              A map says how the algorithm works, stage by stage, and is checked against the code. To draft one, run:
            </p>
            <Command text="stopdigging map draft" />
          </div>
        )}
      </section>
    </div>
  );
}

const isUsed = ({ sessions, hasLedger, hasMap }: ProjectRow): boolean => sessions > 0 || hasLedger || hasMap;

export function ProjectsPage({ route }: { route: Route }): JSX.Element {
  const [, id] = route.parts;
  const { data, failure } = useLive<ProjectRow[]>('/projects');
  if (!data) return <Waiting problem={failure} />;
  const projects = data.some(isUsed)
    ? data.filter((project) => isUsed(project) || project.key === id)
    : data.slice(0, 1);
  const current = id || projects[0]?.key;
  return (
    <div class="page projects">
      <nav aria-label="Projects">
        {projects.map(({ key, root, sessions, hasLedger, hasMap }) => (
          <a key={key} href={`#/projects/${key}`} title={root} aria-current={key === current ? 'page' : undefined}>
            <strong>{folderName(root)}</strong>
            <span class="facts">
              <span>{count(sessions, 'session')}</span>
              {hasLedger && <span>ledger</span>}
              {hasMap && <span>map</span>}
            </span>
          </a>
        ))}
      </nav>
      {current && <Project key={current} id={current} route={route} />}
    </div>
  );
}
