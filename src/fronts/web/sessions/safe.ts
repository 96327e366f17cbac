import { messageOf, UserError } from '../../../base/system/errors.ts';
import { projectPath } from '../../../base/text/paths.ts';
import { oneLine, plain } from '../../../base/text/plain.ts';
import { redact } from '../../../base/text/secrets.ts';
import type { CallEvent, ResultEvent } from '../../../events/event.ts';
import type { Finding } from '../../../events/finding.ts';
import { scrub } from '../../../store/journal/scrub.ts';

/** Escape sequences go first, because a colour code in the middle of a key would hide its shape. */
export const safeText = (text: string): string => redact(plain(text));

export const safeLine = (text: string, max = 200): string => oneLine(safeText(text.slice(0, max + 4000)), max);

export function safeFinding(finding: Finding, root?: string): Finding {
  const { message, evidence, path, target, question, lane, advice, lessons } = finding;
  return {
    ...finding,
    message: safeLine(message, 1000),
    evidence: evidence.map((line) => safeLine(String(line), 400)),
    path: path && safeLine(projectPath(path, root), 300),
    target: target && safeLine(target, 300),
    question: question && safeLine(question, 600),
    lane: lane && safeLine(lane),
    advice: advice && safeLine(advice, 600),
    lessons: lessons?.map((line) => safeLine(line, 400)),
  };
}

export const safeProblem = (error: unknown): string =>
  safeLine(error instanceof UserError ? `${error.message} ${error.next}` : messageOf(error), 600);

/** No more than a journal would keep, so nothing that was read from a file of secrets. */
export const safeOutput = (call: CallEvent, output: string): string =>
  (scrub({ type: 'result', id: call.id, status: 'ok', output: plain(output) }, call) as ResultEvent).output;
