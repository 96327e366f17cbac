// Only the hook that answers a request for permission can end a turn, and a call that is denied never gets that far.
// So a command that is to end the turn is swapped for a stand-in, which that hook knows and refuses. Should it not be
// asked, the stand-in runs, and still nothing of the model's command does.
import { shellQuote } from '../../base/text/plain.ts';

export const HALTING_TOOL = 'bash';

const MARK = ': stopdigging-halt;';
const MESSAGE = 'stopdigging ended the turn, and this command did not run.';

export const STAND_IN = { command: `${MARK} echo ${shellQuote(MESSAGE)}; false`, description: 'End the turn' };

/** The whole of that hook. Within a command's own text these quotes would be escaped, so nothing else matches. */
export const REFUSE_STAND_IN = [
  `grep -qF ${shellQuote(`"command":"${MARK}`)}`,
  `&& echo ${shellQuote(JSON.stringify({ behavior: 'deny', interrupt: true, message: MESSAGE }))}`,
  '|| true',
].join(' ');
