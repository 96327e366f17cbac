import type { ScanExtra } from './scan-extra.ts';

// Not built yet.
export const scanHtml: ScanExtra<object> = { define() {}, async run() {} };
