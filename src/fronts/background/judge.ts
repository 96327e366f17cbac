import { SIGNS } from '../../engine/detectors/missing-prerequisite/signs.ts';
import { judgeLive } from '../../watch/judge/live.ts';
import type { Job } from './job.ts';

export const job: Job = ({ args: [journal = '', reason], ...where }) =>
  judgeLive(
    where,
    journal,
    SIGNS.find((sign) => sign === reason),
  );
