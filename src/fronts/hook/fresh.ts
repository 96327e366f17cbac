import { agentPid } from '../../agents/live/process.ts';
import { logFault } from '../../base/system/faults.ts';
import { hostFrom } from '../../base/system/host.ts';
import { mayUseResident, residentIn } from '../../base/system/resident/address.ts';
import { endResident, ensureResident } from '../../base/system/resident/control.ts';
import type { HookRequest } from '../../base/system/resident/request.ts';
import { answerHook, readRequest } from './handle.ts';

/** Answers one hook in this process, and leaves a resident for the next. `hung` is the folder of one that gave no answer. */
export async function answerAfresh(request: HookRequest, hung?: string): Promise<string> {
  const host = hostFrom(request.env, '.');
  const attempt = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      logFault(host, 'resident', error);
    }
  };
  if (hung) {
    logFault(host, 'resident', 'it did not answer in time and was ended; a fresh process did its work');
    // First, so that it cannot wake up and record the same events.
    attempt(() => endResident(residentIn(hung)));
  }
  const hook = await readRequest(request);
  if (!hook) return '';
  const answer = await answerHook(hook);
  const { project, call } = hook;
  if (mayUseResident(hook.host) && call.signal !== 'end')
    attempt(() =>
      ensureResident(hook.host, project.root, { session: call.session, pid: call.pid ?? agentPid(request.parentPid) }),
    );
  return answer;
}
