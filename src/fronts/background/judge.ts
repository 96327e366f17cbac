import { judgeLive } from '../../watch/judge/live.ts';
import { REASONS } from '../../watch/judge/schedule.ts';
import type { Job } from './job.ts';

export const job: Job = ({ args: [journal = '', reason], ...where }) =>
  judgeLive(
    where,
    journal,
    REASONS.find((known) => known === reason),
  );
