// The address says what is shown, and the tab remembers how far down. So Back and a reload both keep the place.
import { useLayoutEffect, useState } from 'preact/hooks';
import { inTab } from './data.ts';

/** The address after `#/`. It is a new object whenever the browser has moved, and not when the page rewrites it. */
export type Route = { parts: string[]; query: URLSearchParams };

function readRoute(): Route {
  const [path = '', query] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/s);
  return { parts: path.split('/').map(encodeURIComponent), query: new URLSearchParams(query) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useLayoutEffect(() => {
    const follow = (): void => setRoute(readRoute());
    history.scrollRestoration = 'manual';
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

/** The address of what is drawn. The browser's own changes first, while the old page may still be scrolling. */
let drawn = '';
const placeKey = (): string => `place ${drawn || '#/'}`;
const keepPlace = (): void => void inTab(placeKey(), String(scrollY));

/** With `isJump`, Back returns to the address before. */
export function setAddress(hash: string, isJump = false): void {
  if (hash === location.hash) return;
  keepPlace();
  history[isJump ? 'pushState' : 'replaceState'](null, '', hash);
  drawn = location.hash;
  keepPlace();
}

/** Once the page has its content, scrolls to where this address was left. At a new one it calls `arrive`. */
export function usePlace(route: Route, isReady: boolean, arrive = (): void => scrollTo(0, 0)): void {
  useLayoutEffect(() => {
    if (!isReady) return;
    drawn = location.hash;
    const kept = inTab(placeKey());
    if (kept) scrollTo(0, Number(kept));
    else arrive();
    addEventListener('scroll', keepPlace);
    return () => removeEventListener('scroll', keepPlace);
  }, [route, isReady]);
}

/** The list, with the filters that it last had. */
export const listAddress = (address?: string): string => inTab('list', address) ?? '#/';
