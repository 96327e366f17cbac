import type { Host } from '../../base/system/host.ts';
import type { JsonObject } from '../../base/text/json.ts';

/** One thing that `init` puts in place. Whatever it holds names stopdigging, which is how `uninstall` knows it. */
export type Placement = {
  path: string;
  label: string;
  /** The first version of the agent that understands it, where that is later than the least. */
  since?: string;
} /** An item of the list at `at` in a JSON file. */ & (
  | { kind: 'item'; at: string[]; value: unknown }
  /** A key of a JSON file. A value of the user's own is left as it is. */
  | { kind: 'key'; at: string[]; value: unknown }
  /** One table at the end of a TOML file, between marker comments. */
  | { kind: 'block'; text: string }
  /** A whole file of ours. `litter` is what the agent generates beside it, which goes when it does. */
  | { kind: 'file'; text: string; litter?: string[] }
);

export type Target = {
  host: Host;
  /** The project's root for `--project`; otherwise it is the user's own settings. */
  root?: string;
  /** A shell command that runs the hook for this agent, and exits 0 in silence even when stopdigging is gone. */
  hookCommand: string;
  /** The same as argv, and the argv that runs the command line. */
  hookArgv: string[];
  cliArgv: string[];
  /** Also register the MCP server. */
  mcp?: boolean;
};

export type Check = { level: 'ok' | 'warn' | 'fail'; text: string; next?: string };

/** The part of an agent's adapter behind `init`, `doctor` and `uninstall`. */
export type Installer = {
  /** The oldest version that can be watched. An older one gets nothing. */
  leastVersion: string;
  /** The oldest on which everything has been seen to work. */
  provenVersion: string;
  /** Its folder in the user's home, honouring its environment overrides. */
  homeDir(host: Host): string;
  placements(target: Target): Placement[];
  /** What the user must still do or know after `init`. */
  afterInit?: string;
  /** Payloads for a prompt and one shell call, in the agent's dialect, by which `doctor` proves the hook. */
  rehearsal(session: string, cwd: string, command: string): JsonObject[];
  /** Whatever in this agent would keep installed hooks from running. */
  checks?(host: Host, root: string): Check[] | Promise<Check[]>;
};
