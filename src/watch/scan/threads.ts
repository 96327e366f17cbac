import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Source } from '../../agents/saved/format.ts';
import { distPath } from '../../base/system/assets.ts';
import { bytesOf } from './filter.ts';
import { type Queue, take } from './queue.ts';
import { auditSource, type SourceAudit } from './source.ts';

/** Each holds about 100 MB. */
const MAX_THREADS = 3;
/** A thread loads and compiles everything anew, which less work than this does not repay. */
const BYTES_PER_THREAD = 8e6;
/** V8 lets garbage pile up in step with these. */
const WORKER_HEAP = { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 24 };

function threadsFor(sources: Source[]): number {
  const bytes = sources.reduce((sum, source) => sum + bytesOf(source), 0);
  return Math.min(MAX_THREADS, availableParallelism(), sources.length, Math.floor(bytes / BYTES_PER_THREAD));
}

/** Settles when the worker has ended, for whatever reason. */
function startWorker(queue: Queue, onDone: (index: number, audit: SourceAudit) => void): Promise<void> {
  return new Promise<void>((resolve) => {
    new Worker(distPath('scan-worker.js'), {
      workerData: queue,
      resourceLimits: WORKER_HEAP,
    })
      .on('message', ([index, audit]) => onDone(index, audit))
      .on('error', () => {})
      .on('exit', () => resolve());
  }).catch(() => {});
}

/**
 * Audits the files, starting with the first, on this thread and on as many more as are worth starting. Workers are only
 * a short cut: whatever one of them did not finish cleanly is done again here.
 */
export async function auditAll(
  queue: Queue,
  onDone: (source: Source, audit: SourceAudit) => void,
  threads = threadsFor(queue.sources),
): Promise<void> {
  const { sources, settings } = queue;
  const left = new Map(sources.entries());
  const finish = (index: number, audit: SourceAudit): void => {
    left.delete(index);
    onDone(sources[index] as Source, audit);
  };
  const workers = Array.from({ length: threads - 1 }, () => startWorker(queue, finish));
  for (const [index, source] of take(queue)) {
    finish(index, await auditSource(source, settings));
    // The workers' messages come in only between tasks.
    await setImmediate();
  }
  await Promise.all(workers);
  for (const [index, source] of left) finish(index, await auditSource(source, settings));
}
