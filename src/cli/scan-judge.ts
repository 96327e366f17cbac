import type { ScanExtra } from './scan-extra.ts';

// Not built yet.
export const scanJudge: ScanExtra<object> = { define() {}, async run() {} };
