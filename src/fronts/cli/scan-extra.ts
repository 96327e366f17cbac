import type { Command } from 'commander';
import type { Scan } from '../../watch/scan/scan.ts';
import type { Here } from './context.ts';

/** An option of `scan` that does more with the sessions found. `run` comes before the report is printed. */
export type ScanExtra<Flags> = {
  define(command: Command): void;
  run(scan: Scan, flags: Flags, here: Here): Promise<void>;
};
