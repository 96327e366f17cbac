import type { Command } from 'commander';
import type { Workspace } from '../../store/settings/load.ts';
import type { Scan } from '../../watch/scan/scan.ts';

/** An option of `scan` that does more with the sessions found. `run` comes before the report is printed. */
export type ScanExtra<Flags> = {
  define(command: Command): void;
  run(scan: Scan, flags: Flags, here: Workspace): Promise<void>;
};
