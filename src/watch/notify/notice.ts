import { basename } from 'node:path';
import { oneLine, plain, shellQuote } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import { shortSession } from '../../engine/policy/advice.ts';
import { wordingFor } from '../../engine/policy/handling.ts';
import type { ResponseEvent } from '../../events/event.ts';
import type { Finding } from '../../events/finding.ts';
import type { Recorded } from '../recorded.ts';

const MAX_LINE = 550;

/** What a notification says, redacted and plain. Each channel escapes it in its own way. */
export type Notice = { at: number; title: string; lines: string[] };

const safe = (text: string): string => oneLine(redact(plain(text)), MAX_LINE);

function titleOf({ action, stop }: ResponseEvent, agent: string, project: string): string {
  if (action === 'ask') return `stopdigging held a call of ${agent} in ${project}`;
  if (stop === 'report') return `stopdigging asked ${agent} to stop and report in ${project}`;
  return stop ? `stopdigging stopped ${agent} in ${project}` : `stopdigging has a question on ${agent} in ${project}`;
}

export function noticeOf(response: ResponseEvent, { header, advice }: Pick<Recorded, 'header' | 'advice'>): Notice {
  const [finding] = response.findings as [Finding];
  const status = `stopdigging status --session ${shellQuote(shortSession(header.session))}`;
  const next =
    response.action === 'ask'
      ? `Answer in the agent's terminal. For the evidence: ${status}`
      : `Next: ${advice && advice.remedy !== 'correct' ? advice.command : status}`;
  return {
    at: response.at ?? Date.now(),
    title: safe(titleOf(response, header.agent, basename(header.root))),
    lines: [`${finding.detector}: ${finding.message}`, wordingFor(finding).question, next].map(safe),
  };
}

/** Slack and notification daemons both read `&`, `<` and `>` as markup, and both understand HTML entities. */
export const escapeMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
