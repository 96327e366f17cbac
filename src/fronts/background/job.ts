import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import type { Settings } from '../../events/settings/settings.ts';

export type Job = (input: { host: Host; project: Project; settings: Settings; args: string[] }) => void | Promise<void>;
