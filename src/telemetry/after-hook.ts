import { needsPerson } from '../notify/stops.ts';
import { isLive } from '../settings/telemetry.ts';
import { startInBackground } from '../system/background.ts';
import type { AfterHook } from '../watch/after-hook.ts';

export const telemetryAfterHook: AfterHook = ({ host, project, settings, call, journal, state, response }) => {
  if (!isLive(settings.telemetry) || state.steps === 0) return;
  const turnEnded = call.opening.point === 'turn-end' && !call.opening.lane;
  if (turnEnded || call.signal === 'end' || call.signal === 'interrupt' || (response && needsPerson(response)))
    startInBackground(host, 'telemetry', project.root, journal);
};
