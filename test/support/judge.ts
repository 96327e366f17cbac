import { vi } from 'vitest';
import { readLines } from '../../src/base/system/lines.ts';
import { isLocked } from '../../src/base/system/lock.ts';
import { findProject } from '../../src/base/system/project.ts';
import { journalPath } from '../../src/store/journal/journal.ts';
import { judgeLockPath } from '../../src/watch/judge/log.ts';
import { type Json, serveJson } from '../agents/rigs/server.ts';
import type { Sandbox } from './sandbox.ts';

export const HEALTHY = {
  digging: false,
  detector: 'none',
  confidence: 0.9,
  steps: [],
  summary: 'Steady work.',
  question: '',
};
export const DIGGING = {
  digging: true,
  detector: 'missing-prerequisite',
  confidence: 0.9,
  steps: [2, 3],
  summary: 'The orders table has no currency column, and each edit works around that.',
  question: 'Should the column be added first, or is one currency enough?',
};

/** An object or a text is the model's answer. A function may take its time, or answer over HTTP itself. */
type Answer = object | string | ((...request: Parameters<Parameters<typeof serveJson>[0]>) => unknown);

/** A plain OpenAI-compatible server. The last answer is given again and again. */
export async function scriptedJudge(...answers: Answer[]) {
  const requests: { path: string; body: Json; headers: Json }[] = [];
  const { url } = await serveJson(async (path, body, response) => {
    const next = answers[Math.min(requests.length, answers.length - 1)];
    requests.push({ path, body, headers: response.req.headers });
    const answer = typeof next === 'function' ? await next(path, body, response) : next;
    if (response.headersSent) return undefined;
    const message = { role: 'assistant', content: typeof answer === 'string' ? answer : JSON.stringify(answer) };
    const usage = { prompt_tokens: 900, completion_tokens: 100, total_tokens: 1000 };
    return {
      id: 'chatcmpl-1',
      object: 'chat.completion',
      created: 1,
      model: body.model,
      choices: [{ index: 0, message, finish_reason: 'stop' }],
      usage,
    };
  });
  return {
    requests,
    settings: { provider: 'openai' as const, url: `${url}/v1`, model: 'small' },
    sent: (index = -1): string =>
      requests
        .at(index)
        ?.body.messages.map(({ content }: Json) => content)
        .join('\n'),
  };
}

export const eventually = <Value>(check: () => Value) => vi.waitFor(check, { timeout: 40_000, interval: 25 });

/** Waits for the session's background job to have asked so many questions, and gives their outcomes. */
export function judged(box: Sandbox, questions = 1, session = 'session-1') {
  const journal = journalPath(findProject(box.host), 'claude-code', session);
  return eventually(() => {
    const { records } = readLines(journal.replace(/\.jsonl$/, '.judge.log'));
    const outcomes = records.map(({ outcome }) => outcome).filter((outcome) => outcome !== 'started');
    if (outcomes.length < questions || isLocked(judgeLockPath(journal), 60_000)) throw new Error('still judging');
    return outcomes;
  });
}
