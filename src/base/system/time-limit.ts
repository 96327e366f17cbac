import { runInNewContext } from 'node:vm';

/** Shorter text cannot keep the parser or a pattern busy for long, and is spared the cost of a timer. */
const LONG_TEXT = 10_000;
/** Work that got less than this share of its time was kept waiting by other programs, and gets one more try. */
const FAIR_SHARE = 0.25;

/**
 * Does some work on a text, and breaks it off if the text is long and the time runs out. Our own loops count their
 * work, but the shell parser's do not. Undefined where it was broken off.
 */
export function withinTime<Result>(text: string, ms: number, work: () => Result): Result | undefined {
  if (text.length < LONG_TEXT) return work();
  const started = process.cpuUsage();
  const result = attempt(ms, work);
  const { user, system } = process.cpuUsage(started);
  return result === undefined && (user + system) / 1000 < ms * FAIR_SHARE ? attempt(ms * 4, work) : result;
}

function attempt<Result>(timeout: number, work: () => Result): Result | undefined {
  try {
    return runInNewContext('work()', { work }, { timeout });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
