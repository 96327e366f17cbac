import type { Workspace } from '../../store/settings/load.ts';
import type { Rewording } from '../../watch/judge/rewrite.ts';
import { printError } from './output.ts';

/** The judge's wording where there is a judge and it keeps the facts; otherwise the draft. */
export async function reworded(
  { host, settings: { judge } }: Omit<Workspace, 'project'>,
  rewording: Rewording,
): Promise<string> {
  if (!judge) return rewording.draft;
  const { rewriteWithJudge } = await import('../../watch/judge/rewrite.ts');
  const { text, problem } = await rewriteWithJudge(host, judge, rewording);
  if (problem) printError(`The judge's wording is not used: ${problem}.`);
  return text;
}
