import type { HookCall } from '../agents/live/dialect.ts';
import type { Host } from '../base/system/host.ts';
import type { Project } from '../base/system/project.ts';
import type { EngineState } from '../engine/engine.ts';
import type { Response } from '../events/response.ts';
import type { Settings } from '../events/settings/settings.ts';

/** Runs once a hook has answered. The agent is still waiting, so it only decides whether to start a background job. */
export type AfterHook = (done: {
  host: Host;
  project: Project;
  settings: Settings;
  agent: string;
  call: HookCall;
  /** The path of the session's journal. */
  journal: string;
  /** When the hook began. */
  startedAt: number;
  state: EngineState;
  response?: Response;
}) => void | Promise<void>;
