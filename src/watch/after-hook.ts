import type { HookCall } from '../agents/live.ts';
import type { Response } from '../events/response.ts';
import type { Settings } from '../settings/settings.ts';
import type { Host } from '../system/host.ts';
import type { Project } from '../system/project.ts';
import type { EngineState } from './engine.ts';

/** Runs once a hook has answered. The agent is still waiting, so it only decides whether to start a background job. */
export type AfterHook = (done: {
  host: Host;
  project: Project;
  settings: Settings;
  agent: string;
  call: HookCall;
  /** The path of the session's journal. */
  journal: string;
  state: EngineState;
  response?: Response;
}) => void | Promise<void>;
