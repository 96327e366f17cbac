import { clip, plain } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import { type Step, summarise } from '../../engine/timeline.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { FileEdit } from '../../events/tool.ts';
import { estimateTokens } from './tokens.ts';

/** Someone else's text on one line, its middle left out until it fits in `tokens`. */
export function excerpt(text: string, tokens: number): string {
  const whole = redact(plain(clip(text, 20_000)))
    .replace(/\s+/g, ' ')
    .replace(/([=_*#~-])\1{3,}/g, '$1$1$1')
    .trim();
  let [kept, length] = [whole, Math.min(whole.length, tokens * 4)];
  if (length === whole.length && estimateTokens(JSON.stringify(whole)) <= tokens) return whole;
  do {
    kept = `${whole.slice(0, Math.ceil(length * 0.6))} ... ${whole.slice(whole.length - Math.floor(length * 0.4))}`;
    length = Math.floor(length * 0.8);
  } while (length > 0 && estimateTokens(JSON.stringify(kept)) > tokens);
  return kept;
}

/** What an edit adds, without the lines that were there already. */
function changeOf(edit: FileEdit): string {
  if (edit.op === 'write') return edit.content;
  if (edit.op === 'insert') return edit.text;
  if (edit.op !== 'replace') return `(${edit.op})`;
  const only = (text: string, other: string): string => {
    const shared = new Set(other.split('\n'));
    return text
      .split('\n')
      .filter((line) => !shared.has(line))
      .join('\n');
  };
  return only(edit.new, edit.old) || `(removes) ${only(edit.old, edit.new)}`;
}

/** Why a run failed, in the runner's words. */
export const reasonsOf = (result?: ResultEvent): string =>
  (result?.outcome?.verdict === 'fail' ? result.outcome.failures : [])
    .slice(0, 2)
    .map(({ test, reason }) => [test, reason].filter(Boolean).join(': '))
    .join('; ');

export const quote = (text: string | undefined, tokens: number): string | undefined =>
  (text && excerpt(text, tokens)) || undefined;

/** `said` came before the call. `sameAs` is another step that failed in the same way. */
type DigestOptions = { root?: string; detail: boolean; said?: string; sameAs?: number };

/** One call as a line of JSON, so that nothing in it can pass for our own words. */
export function digestOf(step: Step, { root, detail, said, sameAs }: DigestOptions): string {
  const { kind, summary, result, changed, lane } = summarise(step, root);
  const tool = step.call?.tool;
  const failed = step.result?.status === 'failed' || step.result?.status === 'rejected';
  const isShown = failed || (detail && (kind === 'shell' || kind === 'mcp' || kind === 'delegate' || kind === 'poll'));
  const output = reasonsOf(step.result) || (isShown ? step.result?.output : '');
  const onlyLooks = step.call?.shell?.effect === 'reads';
  return JSON.stringify({
    step: step.step,
    subagent: lane ? true : undefined,
    said: quote(said, detail ? 60 : 35),
    [kind]: quote(summary, detail ? 50 : 28) ?? '',
    change: detail && tool?.kind === 'edit' ? quote(tool.edits.slice(0, 4).map(changeOf).join('\n'), 70) : undefined,
    wrote: kind === 'shell' ? quote(changed?.slice(0, 4).join(', '), 25) : undefined,
    result,
    sameFailureAsStep: sameAs,
    output: sameAs ? undefined : quote(output, detail && !onlyLooks ? 80 : 40),
  });
}
