import { oneLine } from '../../base/text/plain.ts';
import type { Outcome } from '../../events/outcome.ts';
import { isSignOff } from '../../evidence/results/normalise.ts';
import type { ResultMoment } from '../detectors/detector.ts';

const EDGE_CHARACTERS = 300;
const MAX_LINES = 4;

/** Lines at the edges of the latest harmless command's output, and those that a different one printed as well. */
export type BackgroundNoise = { program?: string; edges: string[]; lines: string[] };

export const startNoise = (): BackgroundNoise => ({ edges: [], lines: [] });

/** What `ls` and `git status` both print comes from the shell, however much it looks like an error. */
export function noteNoise(noise: BackgroundNoise, { call: { shell }, event }: ResultMoment): void {
  if (shell?.effect !== 'reads' || shell.waits || event.status !== 'ok') return;
  const ends = [event.output.slice(0, EDGE_CHARACTERS).trim(), event.output.slice(-EDGE_CHARACTERS).trim()];
  const edges = [ends[0]?.split('\n')[0], ends[1]?.split('\n').at(-1)].map((line = '') => oneLine(line, 80));
  const [program] = shell.core.split(' ');
  const shared = program === noise.program ? [] : edges.filter((line) => line && noise.edges.includes(line));
  Object.assign(noise, { program, edges, lines: [...new Set([...noise.lines, ...shared])].slice(-MAX_LINES) });
}

/** All that is known of the failure is noise or a runner's last line, so it is like no other. */
export function saysNothing({ failures }: Outcome, { lines }: BackgroundNoise): boolean {
  return (
    failures.length > 0 &&
    failures.every(({ test, reason }) => !test && (isSignOff(reason) || lines.includes(oneLine(reason, 80))))
  );
}
