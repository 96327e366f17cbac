// Run as: stopdigging-hook.cjs AGENT [ID [FAILURE]], the last two where another client has already asked in vain.
// It asks the project's resident, and without one does the same work itself.
import { pathToFileURL } from 'node:url';
import { distPath } from '../../base/system/assets.ts';
import { hostFrom } from '../../base/system/host.ts';
import { mayUseResident, nearestResident } from '../../base/system/resident/address.ts';
import { askResident, type Reply } from '../../base/system/resident/ask.ts';
import type { HookRequest } from '../../base/system/resident/request.ts';
import type { answerAfresh } from './fresh.ts';
import { readPayload } from './payload.ts';

async function answer(): Promise<string> {
  const [agent = '', earlierId, earlierFailure] = process.argv.slice(2);
  const host = hostFrom(process.env, '.');
  const request: HookRequest = {
    agent,
    payload: await readPayload(process.stdin),
    env: host.env,
    parentPid: process.ppid,
    id: earlierId ?? String(process.pid),
    isRetry: earlierId !== undefined,
  };
  const dir = mayUseResident(host) ? nearestResident(host) : undefined;
  const reply: Reply | undefined =
    earlierFailure === 'hung' ? { failure: 'hung' } : dir ? await askResident(dir, request) : undefined;
  if (reply && 'answer' in reply) return reply.answer;
  const fresh: { answerAfresh: typeof answerAfresh } = await import(pathToFileURL(distPath('fresh-hook.js')).href);
  const isRetry = request.isRetry || reply !== undefined;
  return fresh.answerAfresh({ ...request, isRetry }, reply?.failure === 'hung' ? dir : undefined);
}

// A hook exits 0 whatever happens.
process.on('uncaughtException', () => process.exit(0));
void answer().then((text) => text && process.stdout.write(text));
