import { agentNamed } from '../../../agents/registry.ts';
import { ago, count, duration } from '../../../base/text/plain.ts';
import type { Amount } from '../../../engine/waste.ts';
import type { DetectorName } from '../../../events/finding.ts';

export const agentName = (agent: string): string => agentNamed(agent)?.title ?? agent;

/** "no-progress" as "No progress". */
export const detectorTitle = (name: DetectorName): string =>
  String(name)
    .replaceAll('-', ' ')
    .replace(/^./, (first) => first.toUpperCase());

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export const titleOf = ({ title, session }: { title: string; session: string }): string =>
  title || `Session ${session}`;

/** "950", "1.2k", "34M". */
export function compact(amount: number): string {
  const [size, unit] =
    amount >= 999_500_000 ? [1e9, 'B'] : amount >= 999_500 ? [1e6, 'M'] : amount >= 1000 ? [1e3, 'k'] : [1, ''];
  return `${Number((amount / size).toPrecision(amount / size < 10 ? 2 : 3))}${unit}`;
}

/** "12 calls · 3 min · 40k tokens". */
export const amounts = ({ calls = 0, tokens, ms = 0 }: Partial<Amount>): string =>
  [count(calls, 'call'), ms >= 1000 && duration(ms), tokens && `${compact(tokens)} tokens`].filter(Boolean).join(' · ');

/** "+1 line", "−1.2k lines". */
export const netLines = (amount: number): string =>
  `${amount < 0 ? '−' : amount ? '+' : ''}${compact(Math.abs(amount))} ${Math.abs(amount) === 1 ? 'line' : 'lines'}`;

/** "5 minutes ago", and a date where nobody would count the days. */
export const when = (time: number): string =>
  Date.now() - time < 14 * 86_400_000 ? ago(time) : new Date(time).toLocaleDateString('en', { dateStyle: 'medium' });

export const classes = (...names: unknown[]): string =>
  names.filter((name) => typeof name === 'string' && name).join(' ');
