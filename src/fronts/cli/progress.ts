import { oneLine } from '../../base/text/plain.ts';

const BAR_CELLS = 24;
const REDRAW_MS = 60;

/** Without a `total` it only counts. */
export type ProgressBar = { update(done: number, total: number | undefined, detail?: string): void; clear(): void };

function barOf(done: number, total: number): string {
  const filled = Math.round(BAR_CELLS * Math.min(1, done / Math.max(total, 1)));
  return `${'█'.repeat(filled)}${'░'.repeat(BAR_CELLS - filled)} ${done}/${total}`;
}

/** Drawn on stderr, and only on a terminal. It draws when told to, so it also moves during synchronous work. */
export function progressBar(label: string): ProgressBar {
  const { stderr } = process;
  let drawnAt = 0;
  return {
    update(done, total, detail = '') {
      if (!stderr.isTTY || process.env.TERM === 'dumb' || (Date.now() - drawnAt < REDRAW_MS && done !== total)) return;
      drawnAt = Date.now();
      const line = `${label} ${total === undefined ? done : barOf(done, total)} ${oneLine(detail)}`;
      stderr.write(`\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}`);
    },
    clear() {
      if (drawnAt) stderr.write('\r\x1b[K');
      drawnAt = 0;
    },
  };
}
