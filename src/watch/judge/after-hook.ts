import { isLocked } from '../../base/system/lock.ts';
import { startInBackground } from '../../base/system/spawn.ts';
import { limitsOf } from '../../events/settings/settings.ts';
import type { AfterHook } from '../after-hook.ts';
import { isBackingOff } from './back-off.ts';
import { judgeLockPath, logJudging, readJudging } from './log.ts';
import { isSpent, longestJobMs, mayBringQuestion, reasonToAsk } from './schedule.ts';

/** Starts the judge where a question is due. The cheapest tests come first, since most hooks end at one of them. */
export const judgeAfterHook: AfterHook = ({ host, project, settings: { judge }, call, journal, state }) => {
  if (!judge || state.cases.stop || !call.events.some(mayBringQuestion)) return;
  const { spent, asked } = readJudging(journal);
  const reason = reasonToAsk(state, judge, asked, spent.calls / limitsOf(judge).maxCalls);
  if (
    !reason ||
    isSpent(judge, spent) ||
    isBackingOff(host, judge) ||
    isLocked(judgeLockPath(journal), longestJobMs(judge))
  )
    return;
  logJudging(journal, { step: state.steps, outcome: 'started', reason });
  startInBackground(host, 'judge', project.root, journal, reason);
};
