import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import type { Installable } from '../../agents/install/install.ts';
import { faultsSince } from '../../base/system/faults.ts';
import { type Host, hostFrom } from '../../base/system/host.ts';
import { findProject } from '../../base/system/project.ts';
import { journalPath, readJournal } from '../../store/journal/journal.ts';

/** Runs the installed command on a scratch project with scratch state, and reads back what it recorded. */
export function rehearse(installer: Installable, host: Host, hookCommand: string): string {
  const dir = mkdtempSync(join(tmpdir(), 'stopdigging-doctor-'));
  try {
    const cwd = join(dir, 'project');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'file.txt'), 'one\n');
    const env = { PATH: host.env.PATH, HOME: join(dir, 'home'), STOPDIGGING_RESIDENT: 'off' };
    for (const payload of installer.rehearsal('doctor', cwd, './check')) {
      const options = { cwd, env, extendEnv: false, input: JSON.stringify(payload), timeout: 60_000, reject: false };
      const { cause } = execaSync('sh', ['-c', hookCommand], options);
      // Set where the shell could not be run or ran out of time. A hook's own failure shows below.
      if (cause) throw cause;
    }
    const scratch = hostFrom(env, cwd);
    const { records } = readJournal(journalPath(findProject(scratch), installer.name, 'doctor'));
    const fault = faultsSince(scratch, 0)[0]?.message;
    if (!records.some((record) => record.type === 'result' && record.checkpoint?.tree)) {
      throw new Error(`The hook ${records.length ? 'took no checkpoint' : 'did not run'}${fault ? `: ${fault}` : '.'}`);
    }
    return 'work: a test call was journalled and checkpointed';
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
