import { startInBackground } from '../../base/system/spawn.ts';
import { isLive } from '../../events/settings/settings.ts';
import type { AfterHook } from '../after-hook.ts';
import { needsPerson } from '../notify/stops.ts';

export const telemetryAfterHook: AfterHook = ({ host, project, settings, call, journal, state, response }) => {
  if (!isLive(settings.telemetry) || state.steps === 0) return;
  const turnEnded = call.opening.point === 'turn-end' && !call.opening.lane;
  if (turnEnded || call.signal === 'end' || call.signal === 'interrupt' || (response && needsPerson(response)))
    startInBackground(host, 'telemetry', project.root, journal);
};
