export type { Finding, Report } from './events/finding.ts';
