import type { Probe } from './probe.ts';

// Not built yet.
export const mapProbe: Probe = () => {};
