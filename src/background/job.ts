import type { Settings } from '../settings/settings.ts';
import type { Host } from '../system/host.ts';
import type { Project } from '../system/project.ts';

export type Job = (input: { host: Host; project: Project; settings: Settings; args: string[] }) => void | Promise<void>;
