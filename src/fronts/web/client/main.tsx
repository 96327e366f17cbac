import { type JSX, options, render } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../parts/icon.tsx';
import { Dialog } from './common.tsx';
import { stored } from './data.ts';
import { useKeys } from './hooks.ts';
import { listAddress, useRoute } from './place.ts';
import { ProjectsPage } from './projects-page.tsx';
import { SessionPage } from './session-page.tsx';
import { SessionsPage } from './sessions-page.tsx';

const KEYS = [
  ['j  k', 'Next and previous session, or step'],
  ['Enter', 'Open the session, or the first that the search finds'],
  ['/', 'Search the sessions'],
  ['n  p', 'Next and previous finding'],
  [']  [', 'Next and previous test run'],
  ['r', 'Rewind to the selected step'],
  ['u', 'Back to the sessions'],
  ['t', 'Light or dark'],
  ['?', 'These keys'],
];

function setTheme(theme: string | undefined): void {
  if (theme) document.documentElement.dataset.theme = theme;
}

function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (document.documentElement.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  stored('theme', next);
  setTheme(next);
}

function App(): JSX.Element {
  const route = useRoute();
  const [page, key] = route.parts;
  const [help, setHelp] = useState(false);
  const main = useRef<HTMLElement>(null);
  useKeys({ '?': () => setHelp(true), t: switchTheme, u: () => location.assign(listAddress()) });
  useLayoutEffect(() => main.current?.focus({ preventScroll: true }), [page, key]);
  const inProjects = page === 'projects';
  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          <Icon name="spade" />
          <span>stopdigging</span>
        </a>
        <nav aria-label="Main">
          <a href={page ? listAddress() : '#/'} aria-current={inProjects ? undefined : 'page'}>
            Sessions
          </a>
          <a href="#/projects" aria-current={inProjects ? 'page' : undefined}>
            Projects
          </a>
        </nav>
        <button
          type="button"
          class="plain"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts (?)"
          onClick={() => setHelp(true)}
        >
          <Icon name="keys" />
        </button>
        <button type="button" class="plain" aria-label="Light or dark" title="Light or dark (t)" onClick={switchTheme}>
          <Icon name="theme" />
        </button>
      </header>
      <main ref={main} tabIndex={-1}>
        {inProjects ? (
          <ProjectsPage route={route} />
        ) : page === 'sessions' && key ? (
          <SessionPage key={key} id={key} route={route} />
        ) : (
          <SessionsPage route={route} />
        )}
      </main>
      {help && (
        <Dialog title="Keyboard shortcuts" onClose={() => setHelp(false)}>
          <dl class="keys">
            {KEYS.map(([keys = '', meaning]) => (
              <div>
                <dt>
                  {keys.split('  ').map((name) => (
                    <kbd>{name}</kbd>
                  ))}
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}

// Effects here start requests, which have no reason to wait for a frame.
options.requestAnimationFrame = (effects) => queueMicrotask(effects);
setTheme(stored('theme'));
render(<App />, document.getElementById('app') ?? document.body);
