import { exportLive } from '../../watch/telemetry/live.ts';
import type { Job } from './job.ts';

export const job: Job = ({ args: [journal = ''], ...where }) => exportLive(where, journal);
