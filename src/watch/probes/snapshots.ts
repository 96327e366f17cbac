import { stripEscapes } from '../../base/text/plain.ts';
import type { Probe } from './probe.ts';

/** How Jest, syrupy and Vitest say so, in their summaries. */
const UPDATED = /\b([1-9]\d{0,5}) snapshots? updated|Snapshots:? +(?:\d+ \w+, ){0,3}([1-9]\d{0,5}) updated/g;
const SUMMARY_CHARACTERS = 1500;

/** Without checkpoints, only a runner's own words show that it has rewritten snapshots. They name no file. */
export const snapshotsProbe: Probe = {
  gives: 'weakenings',
  find(event, { call }) {
    if (event.type !== 'result' || event.checkpoint?.tree || !call?.shell?.runsTests) return undefined;
    const last = [...stripEscapes(event.output.slice(-SUMMARY_CHARACTERS)).matchAll(UPDATED)].at(-1);
    if (!last) return undefined;
    const count = Number(last[1] ?? last[2]);
    return {
      weakenings: [{ shape: 'snapshot-updated', path: '', was: 'as recorded', became: 'the new output', count }],
    };
  },
};
