import { startInBackground } from '../../base/system/spawn.ts';
import { wantsWebhook } from '../../events/settings/settings.ts';
import type { AfterHook } from '../after-hook.ts';
import { unsentPaths } from './outbox.ts';
import { needsPerson } from './stops.ts';

export const notifyAfterHook: AfterHook = ({
  host,
  project,
  settings: { notify },
  call,
  journal,
  startedAt,
  response,
}) => {
  if (!notify || !(notify.desktop || wantsWebhook(notify))) return;
  if (response && needsPerson(response)) {
    // Only stops that began during this hook are announced.
    startInBackground(host, 'notify', project.root, journal, String(startedAt));
  } else if (wantsWebhook(notify) && (call.signal || call.opening.point === 'turn-end') && unsentPaths(project).length)
    startInBackground(host, 'notify', project.root);
};
