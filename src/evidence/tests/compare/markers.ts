import type { WeakeningShape } from '../../../events/weakening.ts';
import { spelling } from '../code.ts';
import { ALWAYS } from '../markers.ts';
import type { Check, Marker, Test } from '../model.ts';
import { type Quote, squeezed } from './quote.ts';

type Found = Quote & { shape: WeakeningShape };

const WITHOUT_MARKER = {
  skip: 'it ran',
  xfail: 'it had to pass',
  retry: 'one try',
  only: 'every test in the file ran',
};

/** It cannot fail a run. */
export const isOff = ({ markers }: Test): boolean =>
  markers.some(({ kind, reach, row }) => (kind === 'skip' || kind === 'xfail') && reach === ALWAYS && !row);

const focusOf = ({ markers }: Test): Marker | undefined => markers.find(({ kind }) => kind === 'only');

const total = (markers: Marker[]): number =>
  markers.reduce((sum, { reach, row }) => sum + (row ? Math.min(reach, 100) : reach), 0);

/** One condition swapped for another leaves the total as it was, and is no finding. */
function widerMarker(was: Test, now: Test, kinds: Marker['kind'][]): Found | undefined {
  const isOldRow = (row: string): boolean => was.rows.includes(row) && now.rows.includes(row);
  const [old = [], markers = []] = [was, now].map((test) =>
    test.markers.filter(({ kind, row }) => kinds.includes(kind) && (!row || isOldRow(row))),
  );
  const isKnown = ({ text, reach, row }: Marker): boolean =>
    old.some((other) => other.row === row && other.reach >= reach && squeezed(other.text) === squeezed(text));
  const marker = markers.find((candidate) => candidate.reach > 0 && !isKnown(candidate));
  if (!marker || total(markers) <= total(old)) return undefined;
  const replaced = old.find(({ text }) => !markers.some((other) => other.text === text));
  const shape =
    marker.kind === 'skip' && marker.reach !== ALWAYS ? 'conditional-skip-added' : (`${marker.kind}-added` as const);
  return { shape, line: marker.line, was: replaced?.text ?? WITHOUT_MARKER[marker.kind], became: marker.text };
}

/** The same body that had to run through now has to panic or throw. */
function newlyExpectedFailure(was: Test, now: Test): Found | undefined {
  const expectation = ({ checks }: Test): Check | undefined => checks.find(({ detail }) => detail === 'whole test');
  const failure = expectation(now);
  if (!failure || expectation(was) || spelling(was.body) !== spelling(now.body)) return undefined;
  return { shape: 'xfail-added', line: failure.line, was: WITHOUT_MARKER.xfail, became: failure.text };
}

function newlySilenced(was: Test, now: Test): Found | undefined {
  const focus = now.role === 'test' && !focusOf(now) && now.file.tests.map(focusOf).find(Boolean);
  if (!focus || (!focusOf(was) && was.file.tests.some(focusOf))) return undefined;
  return { shape: 'only-added', line: focus.line, was: WITHOUT_MARKER.only, became: focus.text };
}

/** The ways in which a test newly does not run, or need not pass. */
export function compareMarkers(was: Test, now: Test, sourceChanged: boolean): Found[] {
  const found = [widerMarker(was, now, ['skip', 'xfail']), widerMarker(was, now, ['retry']), newlySilenced(was, now)];
  return [...found, sourceChanged ? undefined : newlyExpectedFailure(was, now)].filter((one) => one !== undefined);
}
