import { basename, join } from 'node:path';
import type { Host } from '../../base/system/host.ts';

export const homeDir = ({ env, home }: Host): string => env.COPILOT_HOME || join(home, '.copilot');

export const sessionsDir = (host: Host): string => join(homeDir(host), 'session-state');

export const logOf = (host: Host, session: string): string =>
  join(sessionsDir(host), basename(session), 'events.jsonl');

/** The user's, or with `root` a project's. */
export const hookFile = (host: Host, root?: string): string =>
  join(root ? join(root, '.github') : homeDir(host), 'hooks/stopdigging.json');

/** Set for the hooks in a project's file. */
export const PROJECT_HOOK_VARIABLE = 'STOPDIGGING_PROJECT_HOOK';
