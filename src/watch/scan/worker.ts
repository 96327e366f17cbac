// The entry point of a scan's further threads.
import { parentPort, workerData } from 'node:worker_threads';
import { isClean } from './cache.ts';
import { type Queue, take } from './queue.ts';
import { auditSource } from './source.ts';

const queue: Queue = workerData;
for (const [index, source] of take(queue)) {
  const audit = await auditSource(source, queue.settings);
  if (isClean(audit)) parentPort?.postMessage([index, audit]);
}
