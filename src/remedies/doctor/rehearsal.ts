import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import type { Installable } from '../../agents/install/install.ts';
import { portableHookCommand } from '../../agents/install/target.ts';
import { faultsSince } from '../../base/system/faults.ts';
import { discardFolder } from '../../base/system/file-system.ts';
import { writeAtomically } from '../../base/system/files.ts';
import { type Host, hostFrom } from '../../base/system/host.ts';
import { bareEnvironment } from '../../base/system/platform.ts';
import { findProject } from '../../base/system/project.ts';
import { type Invocation, inPowerShellOrCmd } from '../../base/system/shell.ts';
import { journalPath, readJournal } from '../../store/journal/journal.ts';
import { userSettingsPath } from '../../store/settings/load.ts';

const CHECKPOINT_MS = 20_000;

/** Runs the installed command on a scratch project with scratch state, and reads back what it recorded. */
export function rehearse(installer: Installable, host: Host, hookCommand: string): string {
  const dir = mkdtempSync(join(tmpdir(), 'stopdigging-doctor-'));
  try {
    const cwd = join(dir, 'project');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'file.txt'), 'one\n');
    const home = join(dir, 'home');
    const env = { ...bareEnvironment(host.env), HOME: home, USERPROFILE: home, STOPDIGGING_RESIDENT: 'off' };
    const { program, args, ...spawning }: Invocation =
      hookCommand === portableHookCommand(installer.name)
        ? inPowerShellOrCmd(hookCommand, host.env)
        : { program: 'sh', args: ['-c', hookCommand] };
    const scratch = hostFrom(env, cwd);
    // The question is whether the hook works, not whether this machine is busy.
    writeAtomically(userSettingsPath(scratch), JSON.stringify({ checkpoints: { deadlineMs: CHECKPOINT_MS } }));
    for (const payload of installer.rehearsal('doctor', cwd, './check')) {
      const options = { cwd, env, extendEnv: false, input: JSON.stringify(payload), timeout: 60_000, reject: false };
      const { cause } = execaSync(program, args, { ...options, ...spawning });
      // Set where the shell could not be run or ran out of time. A hook's own failure shows below.
      if (cause) throw cause;
    }
    const { records } = readJournal(journalPath(findProject(scratch), installer.name, 'doctor'));
    const fault = faultsSince(scratch, 0)[0]?.message;
    if (!records.some((record) => record.type === 'result' && record.checkpoint?.tree)) {
      throw new Error(`The hook ${records.length ? 'took no checkpoint' : 'did not run'}${fault ? `: ${fault}` : '.'}`);
    }
    return 'work: a test call was journalled and checkpointed';
  } finally {
    discardFolder(dir);
  }
}
