import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;
let sliceEnd = 0;

/** Reading shares one thread with the server. Await this in every long loop, so that requests are still answered. */
export function breathe(): Promise<void> | undefined {
  if (performance.now() < sliceEnd) return undefined;
  return setImmediate().then(() => {
    sliceEnd = performance.now() + SLICE_MS;
  });
}

/** Waits for the work, but no longer than this. */
export function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    const done = (): void => {
      clearTimeout(timer);
      resolve();
    };
    work.then(done, done);
  });
}

/** A job that runs when asked for: never twice at once, and with a rest after each run. */
export class Chore {
  private running?: Promise<void>;
  private restUntil = 0;
  private readonly work: () => Promise<void>;
  private readonly restMs: number;

  constructor(work: () => Promise<void>, restMs: number) {
    this.work = work;
    this.restMs = restMs;
  }

  run(): Promise<void> {
    if (!this.running && performance.now() >= this.restUntil) {
      this.running = this.work().finally(() => {
        this.running = undefined;
        this.restUntil = performance.now() + this.restMs;
      });
    }
    return this.running ?? Promise.resolve();
  }
}
