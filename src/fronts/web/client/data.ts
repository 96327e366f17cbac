import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import type { Problem } from '../model.ts';

const POLL_MS = { usual: 1000, busy: 200, hidden: 5000 };

/** Status 0 is "no answer". */
export type Failure = Problem & { status: number };

/** Reads a key, after writing it if there is a value. Storage can be switched off, and the page must work without. */
const keptIn =
  (storage: () => Storage) =>
  (key: string, value?: string): string | undefined => {
    try {
      if (value !== undefined) storage().setItem(key, value);
      return storage().getItem(key) ?? undefined;
    } catch {
      return undefined;
    }
  };

export const stored = keptIn(() => localStorage);
export const inTab = keptIn(() => sessionStorage);

/** Out of the address bar, where it would get into screenshots, and into storage, which is per port, unlike a cookie. */
function takeToken(): string {
  const given = new URLSearchParams(location.search).get('token') ?? undefined;
  const kept = stored('token', given);
  if (given && kept) history.replaceState(null, '', location.pathname + location.hash);
  return encodeURIComponent(given ?? kept ?? '');
}

const token = takeToken();

async function request(path: string, body?: object): Promise<string> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const sending = body && { method: 'POST', body: JSON.stringify(body) };
  let status = 0;
  let problem: Problem = { message: 'The server does not answer.', next: 'To start it again, run: stopdigging ui' };
  try {
    const response = await fetch(`/api${path}`, { headers, ...sending });
    const text = await response.text();
    if (response.ok) return text;
    problem = JSON.parse(text);
    status = response.status;
  } catch {
    // It has been stopped.
  }
  throw { ...problem, status } satisfies Failure;
}

/** Both reject with a `Failure`. */
export const get = async <Data>(path: string): Promise<Data> => JSON.parse(await request(path));
export const post = async <Data>(path: string, body: object = {}): Promise<Data> =>
  JSON.parse(await request(path, body));

export type Loaded<Data> = { data?: Data; failure?: Failure; reload(): void };

/** Keeps asking, more often while `isBusy`. The last answer stays until the next comes, also for a new path. */
export function useLive<Data>(path: string, isBusy?: (data: Data) => boolean): Loaded<Data> {
  const [state, setState] = useState<{ data?: Data; failure?: Failure }>({});
  const askNow = useRef(() => {});
  useEffect(() => {
    let [timer, asked, last, busy] = [0, 0, '', false];
    async function ask(): Promise<void> {
      clearTimeout(timer);
      const turn = ++asked;
      try {
        const text = await request(path);
        if (turn !== asked) return;
        if (text !== last) {
          const data: Data = JSON.parse(text);
          [last, busy] = [text, Boolean(isBusy?.(data))];
          setState({ data });
        }
      } catch (failure) {
        if (turn !== asked) return;
        [last, busy] = ['', false];
        setState(({ data }) => ({ data, failure: failure as Failure }));
      }
      timer = window.setTimeout(ask, document.hidden ? POLL_MS.hidden : busy ? POLL_MS.busy : POLL_MS.usual);
    }
    askNow.current = ask;
    document.addEventListener('visibilitychange', ask);
    void ask();
    return () => {
      asked++;
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', ask);
    };
  }, [path]);
  return { ...state, reload: useCallback(() => askNow.current(), []) };
}

/** Asks once for each path and revision. */
export function useFetched<Data>(path: string | undefined, revision: string): Omit<Loaded<Data>, 'reload'> {
  const [state, setState] = useState<{ data?: Data; failure?: Failure }>({});
  const turns = useRef({ asked: 0, shown: 0 });
  useEffect(() => {
    const turn = ++turns.current.asked;
    const show = (next: typeof state): void => {
      if (turn < turns.current.shown) return;
      turns.current.shown = turn;
      setState(next);
    };
    if (path)
      get<Data>(path).then(
        (data) => show({ data }),
        (failure: Failure) => show({ failure }),
      );
  }, [path, revision]);
  return state;
}
