import type { Env } from '../base/system/host.ts';
import type { Forker } from './fork/forker.ts';
import type { Installer } from './install/installer.ts';
import type { CliJudge } from './judge.ts';
import type { LiveAgent } from './live/dialect.ts';
import type { SavedFormat } from './saved/format.ts';

/**
 * All that the rest of the program knows of one agent: the `index.ts` of its folder. The web page holds
 * all descriptors, so one imports nothing but types, and loads its parts with `import()`.
 */
export type Agent = {
  /** As in `--agent`, in journals and in reports. Also the name of its folder. */
  name: string;
  title: string;
  /** For a tool that only records the sessions of another: that one's title. */
  records?: string;
  /** Its executable, where that is not its name. */
  program?: string;
  /** OpenTelemetry's name for the provider of its models, where it has only one. */
  modelProvider?: string;

  /** Reads its saved sessions. */
  saved(): Promise<SavedFormat[]>;
  /** Speaks its hooks' dialect. The only part that a hook can load. */
  live?(): Promise<LiveAgent>;
  /** For `init`, `doctor` and `uninstall`. */
  installer?(): Promise<Installer>;
  /** For `rewind`. */
  forker?(): Promise<Forker>;
  /** Lets its program be the judge. Without `models`, the program chooses. */
  judge?: { models?: [judging: string, reasoning: string]; load(): Promise<CliJudge> };

  /** An argument of its process where that serves many runs, all with the environment of the first. */
  sharedProcessFlag?: string;
  /** Where it keeps hooks, so that a call which would remove ours is held. */
  hookFiles?: {
    /** Each file that holds our hooks or can switch them off, from the home folder or a project. */
    usual: string[];
    /** Those that the environment has put somewhere else. */
    moved(env: Env, home: string): (string | undefined)[];
    /** Folders, in the project or under `~`, whose `plugins` or `extensions` may hold ours. */
    pluginHomes?: string[];
  };
  /** Git patterns for what it keeps inside a project and no checkpoint should hold. */
  notCheckpointed?: string[];
  mcp?: {
    /** Matches the name that it gives when it connects. */
    client: RegExp;
    /** The variable in which it tells a server the project's folder. */
    projectVariable?: string;
    /** The command that registers our server by hand. */
    addCommand?: string;
  };
};
