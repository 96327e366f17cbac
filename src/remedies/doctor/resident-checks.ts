import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../../agents/install/installer.ts';
import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { mayUseResident, residentDir, residentIn, SOCKET } from '../../base/system/resident/address.ts';
import { isRunning, listResidents } from '../../base/system/resident/control.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { count } from '../../base/text/plain.ts';

export function checkResident(host: Host, project: Project): Check[] {
  if (!mayUseResident(host)) return [{ level: 'ok', text: 'No resident process is used: each hook starts its own.' }];
  const own = residentIn(residentDir(host, project.root));
  const others = listResidents(host).filter((other) => other.dir !== own.dir && isRunning(other)).length;
  const here =
    isRunning(own) && existsSync(join(own.dir, SOCKET))
      ? `A resident process (pid ${own.pid}) is running for the hooks here. It leaves by itself.`
      : 'No resident process is running here. The next hook starts one.';
  const checks: Check[] = [
    { level: 'ok', text: others ? `${here} Running elsewhere: ${count(others, 'resident')}.` : here },
  ];
  if (findProgram('curl', host.env)) return checks;
  return [
    ...checks,
    { level: 'warn', text: 'Without curl, each hook starts Node, which is slower.', next: 'Install curl.' },
  ];
}
