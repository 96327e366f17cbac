import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Overview, pageOf, STEPS_PER_PAGE, type StepRow } from '../model.ts';
import { isShown, onsetOf, stepOf, toneOf } from '../parts/findings.ts';
import { StepLine } from '../parts/step.tsx';
import { classes } from '../parts/words.ts';
import { get } from './data.ts';
import { useSize } from './hooks.ts';

/** In pixels, as in steps.css. */
const ROW_HEIGHT = 30;
const SPARE_ROWS = 10;

/** Fetches the pages that are in view, and again when the session changes. */
function useRows({ key, revision }: Overview, first: number, last: number): (step: number) => StepRow | undefined {
  const [pages, setPages] = useState<Record<number, StepRow[]>>({});
  const asked = useRef(new Map<number, string>());
  useEffect(() => {
    for (let page = pageOf(first); page <= pageOf(last); page++) {
      if (asked.current.get(page) === revision) continue;
      asked.current.set(page, revision);
      get<StepRow[]>(`/sessions/${key}/pages/${page}`).then(
        (rows) =>
          setPages((known) =>
            known[page] && asked.current.get(page) !== revision ? known : { ...known, [page]: rows },
          ),
        () => asked.current.delete(page),
      );
    }
  }, [pageOf(first), pageOf(last), revision]);
  return (step) => pages[pageOf(step)]?.[(step - 1) % STEPS_PER_PAGE];
}

type Props = { session: Overview; step: number; onStep(step: number): void };

/** Only the rows in view exist, however long the session. */
export function StepList({ session, step, onStep }: Props): JSX.Element {
  const { steps } = session;
  const list = useRef<HTMLDivElement>(null);
  const { height } = useSize(list);
  const [top, setTop] = useState(Math.max(0, step - 4) * ROW_HEIGHT);
  const inView = Math.ceil(height / ROW_HEIGHT);
  const topmost = Math.min(steps, Math.floor(top / ROW_HEIGHT) + 1);
  const [first, last] = [Math.max(1, topmost - SPARE_ROWS), Math.min(steps, topmost + inView + SPARE_ROWS)];
  const rowAt = useRows(session, first, last);

  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    const [wanted, room] = [(step - 1) * ROW_HEIGHT, element.clientHeight - ROW_HEIGHT];
    const nearest = Math.max(wanted - room, Math.min(element.scrollTop, wanted));
    element.scrollTop = Math.abs(nearest - element.scrollTop) > ROW_HEIGHT * 2 ? wanted - ROW_HEIGHT * 3 : nearest;
    setTop(element.scrollTop);
  }, [step]);

  function onKeyDown(event: KeyboardEvent): void {
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: inView,
      PageUp: -inView,
      Home: -steps,
      End: steps,
    };
    const by = moves[event.key];
    if (by === undefined) return;
    event.preventDefault();
    onStep(step + by);
  }

  const alarms = session.findings.filter(
    (finding) => isShown(finding) && onsetOf(finding) <= last && stepOf(finding) >= first,
  );
  const option = (at: number): JSX.Element => {
    const row = rowAt(at);
    const within = alarms.find((finding) => onsetOf(finding) <= at && at <= stepOf(finding));
    return (
      // biome-ignore lint/a11y: the list takes the focus and the keys, and names its active option
      <div
        key={at}
        id={`step-${at}`}
        role="option"
        aria-selected={at === step}
        aria-posinset={at}
        aria-setsize={steps}
        class={classes('step-line', within && toneOf(within))}
        style={{ top: `${(at - 1) * ROW_HEIGHT}px` }}
        onClick={() => onStep(at)}
      >
        {row ? <StepLine row={row} findings={alarms} /> : <span class="number">{at}</span>}
      </div>
    );
  };

  return (
    <div
      ref={list}
      class="step-list"
      role="listbox"
      aria-label="Steps"
      aria-activedescendant={first <= step && step <= last ? `step-${step}` : undefined}
      tabIndex={0}
      onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: `${steps * ROW_HEIGHT}px` }}>
        {Array.from({ length: last - first + 1 }, (_, index) => option(first + index))}
      </div>
    </div>
  );
}
