import { announce } from '../../watch/notify/announce.ts';
import type { Job } from './job.ts';

export const job: Job = ({ args: [journal, since = '0'], ...where }) => announce(where, journal, Number(since));
