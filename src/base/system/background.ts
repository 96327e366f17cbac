import { distPath } from './assets.ts';
import type { Host } from './host.ts';

/** Starts a job of dist/background.js for a project, and does not wait for it. */
export function startInBackground(host: Host, job: string, root: string, ...args: string[]): void {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const options = { cwd: root, env: host.env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [distPath('background.js'), job, root, ...args], options)
    .on('error', () => {})
    .unref();
}
