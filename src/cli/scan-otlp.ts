import type { ScanExtra } from './scan-extra.ts';

// Not built yet.
export const scanOtlp: ScanExtra<object> = { define() {}, async run() {} };
