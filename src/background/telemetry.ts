import type { Job } from './job.ts';

// Not built yet.
export const job: Job = () => {};
