// The library. Everything exported here is kept working in every later release, so it is little.
export type { DetectorName, Finding, Report, Severity } from './events/finding.ts';
export type { Fact, Receipt } from './events/receipt.ts';
export type { FileEdit, Tool } from './events/tool.ts';
export { createWatch, type Verdict, type Watch, type WatchEvent, type WatchOptions } from './watch/library.ts';
