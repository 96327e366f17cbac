import { oneLine } from '../../base/text/plain.ts';
import type { StepSummary } from '../../engine/timeline.ts';
import { colors } from './output.ts';

const VERBS: Partial<Record<StepSummary['kind'], string>> = {
  prompt: 'you',
  shell: 'run',
  delegate: 'task',
  mcp: 'tool',
  other: 'tool',
};

/** One step on one line of at most `width` columns. */
export function formatStep(
  { step, kind, summary, result = '', changed, lane }: StepSummary,
  width = Math.min(process.stdout.columns || 100, 120),
): string {
  const files =
    kind !== 'edit' && changed
      ? `changed ${changed.length === 1 ? oneLine(changed[0] ?? '', 24) : `${changed.length} files`}`
      : '';
  const head = `${String(step).padStart(5)}  ${(VERBS[kind] ?? kind).padEnd(6)} ${lane ? '↳ ' : ''}`;
  const subject = oneLine(summary, Math.max(12, width - head.length - result.length - files.length - 5));
  const paint = result.endsWith('passed') ? colors.green : /failed|exit/.test(result) ? colors.red : colors.yellow;
  return [
    colors.dim(head) + (kind === 'prompt' ? colors.bold(subject) : subject),
    result && paint(result),
    files && colors.dim(files),
  ]
    .filter(Boolean)
    .join('  ');
}
