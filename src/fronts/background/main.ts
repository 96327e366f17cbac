// Work that a hook must not wait for. Run as: background.js JOB PROJECT_ROOT [ARGUMENT...]

import { logFault } from '../../base/system/faults.ts';
import { hostFrom } from '../../base/system/host.ts';
import { projectAt } from '../../base/system/project.ts';
import { catchUp } from '../../store/checkpoints/checkpoint.ts';
import { Store } from '../../store/checkpoints/store.ts';
import { loadSettings } from '../../store/settings/load.ts';
import type { Job } from './job.ts';

const JOBS: Record<string, Job> = {
  'catch-up': ({ host, project, settings }) => catchUp(new Store(host, project), settings.checkpoints),
  judge: async (input) => (await import('./judge.ts')).job(input),
  notify: async (input) => (await import('./notify.ts')).job(input),
  telemetry: async (input) => (await import('./telemetry.ts')).job(input),
  tidy: async ({ host }) => (await import('../../watch/tidy.ts')).tidy(host),
};

const [name = '', root = '.', ...args] = process.argv.slice(2);
const host = hostFrom(process.env, root);
try {
  const project = projectAt(host, root);
  const { settings } = loadSettings(host, project);
  await JOBS[name]?.({ host, project, settings, args });
} catch (error) {
  logFault(host, name, error);
}
