import type { Workspace } from '../../store/settings/load.ts';

export type Job = (input: Workspace & { args: string[] }) => void | Promise<void>;
