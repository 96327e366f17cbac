// Given both a session to resume and a prompt, Gemini CLI's terminal UI sends the prompt before the session has loaded,
// and the model gets no history. It does wait for the prompt's hook, so after a rewind the hook waits for the session.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asObject, type JsonObject } from '../../base/text/json.ts';
import { latestRecords, pause } from '../live/tail.ts';

const WAIT = { limitMs: 20_000, stepMs: 50, afterMs: 250 };

/** Gemini CLI finds a log by the end of its name. */
export const rewoundLog = (beside: string, session: string): string =>
  join(dirname(beside), `session-rewound-${session.slice(0, 8)}.jsonl`);

/** What Gemini CLI adds to a log when it has loaded it. */
export const isResumeMark = ({ $set }: JsonObject): boolean => 'sessionId' in asObject($set);

/** The log that the prompt will go to. */
export function awaitRewoundLog(log: string, session: string): string {
  const rewound = rewoundLog(log, session);
  if (rewound === log || !existsSync(rewound)) return log;
  for (const limit = Date.now() + WAIT.limitMs; Date.now() < limit; pause(WAIT.stepMs)) {
    if (![...latestRecords(rewound, '"sessionId"')].some(isResumeMark)) continue;
    pause(WAIT.afterMs);
    return rewound;
  }
  return log;
}
