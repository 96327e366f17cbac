import type { Check } from '../../agents/install/installer.ts';
import type { Host } from '../../base/system/host.ts';
import { count } from '../../base/text/plain.ts';
import type { Step } from '../../engine/timeline.ts';
import type { JudgeSettings } from '../../events/settings/settings.ts';
import { endBackOff, readBackOff } from './back-off.ts';
import { describeJudge } from './endpoint.ts';
import { askModel } from './model.ts';
import { JudgeError } from './providers/provider.ts';
import { questionAbout } from './question.ts';
import { readVerdict } from './verdict.ts';

/** A made-up session, so that the test sends nothing of the user's. */
const SAMPLE: Step[] = [
  { step: 1, prompt: { type: 'prompt', id: '1', text: 'Make the tests pass.' } },
  ...['cat cart.js', 'cat tax.js', "sed -i 's/1.1/1.2/' tax.js", 'npm test'].map(
    (command, index): Step => ({
      step: index + 2,
      call: { type: 'call', id: command, name: 'shell', tool: { kind: 'shell', command } },
      result: { type: 'result', id: command, status: 'ok', output: command === 'npm test' ? '4 passed' : '' },
    }),
  ),
];

/** Makes a test call, and tells of any run of failures. A good answer ends the back-off. */
export async function checkJudge(host: Host, judge: JudgeSettings | undefined): Promise<Check[]> {
  if (!judge) return [{ level: 'ok', text: 'Off: no model is asked, and nothing is sent.' }];
  const who = describeJudge(judge, host.env);
  const earlier = readBackOff(host, judge);
  const startedAt = Date.now();
  let check: Check;
  try {
    const { text, tokens } = await askModel(host, judge, {
      ...questionAbout({ steps: SAMPLE, words: [], findings: [] }),
      waitedFor: true,
    });
    // It is the form that is tested. Nothing hangs on the steps that it cites here.
    const { problem } = readVerdict(text, Number.POSITIVE_INFINITY);
    if (problem) throw new JudgeError(problem);
    endBackOff(host, judge);
    check = {
      level: 'ok',
      text: `The judge, ${who}, answered a test call in ${((Date.now() - startedAt) / 1000).toFixed(1)} s, for ${count(tokens, 'token')}.`,
    };
  } catch (error) {
    if (!(error instanceof JudgeError)) throw error;
    const next =
      'Mend it or its "judge" setting, then run: stopdigging doctor. Until then the detectors work without it.';
    check = { level: 'fail', text: `The judge, ${who}, failed a test call: ${error.message}.`, next };
  }
  if (!earlier) return [check];
  const seconds = Math.ceil((earlier.until - Date.now()) / 1000);
  const wait = seconds > 90 ? count(Math.round(seconds / 60), 'minute') : count(seconds, 'second');
  const standing =
    check.level === 'ok'
      ? 'It is in use again.'
      : seconds > 0
        ? `Backing off for another ${wait}.`
        : 'It is tried again at the next question.';
  return [
    check,
    {
      level: 'warn',
      text: `In live sessions it has failed ${count(earlier.failures, 'time')} in a row, last because ${earlier.cause}. ${standing}`,
    },
  ];
}
