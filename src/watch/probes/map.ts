import { existsSync } from 'node:fs';
import { isCode } from '../../evidence/languages/names.ts';
import { MAP_PATH } from '../map/path.ts';
import { sessionDrift } from './map-analysis.ts';
import type { Probe } from './probe.ts';

export const mapProbe: Probe = {
  gives: 'drift',
  async find(event, { live }) {
    if (event.type !== 'turn-end' || event.lane || !live) return undefined;
    const mayDrift = [...live.ownEdits.keys()].some((path) => path === MAP_PATH || isCode(path));
    if (!mayDrift || !existsSync(`${live.root}/${MAP_PATH}`)) return undefined;
    const drift = await sessionDrift(live);
    return drift && { drift };
  },
};
