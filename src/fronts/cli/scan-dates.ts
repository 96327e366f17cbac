import { InvalidArgumentError } from 'commander';

const HOUR_MS = 3_600_000;
const UNIT_MS: Record<string, number> = { h: HOUR_MS, d: 24 * HOUR_MS, w: 7 * 24 * HOUR_MS };

/** For commander. A day is the user's local one, and counts whole: `edge` says which end of it is meant. */
export function parseWhen(text: string, edge: 'start' | 'end', now = new Date()): number {
  const [, amount, unit = ''] = /^(\d{1,5})([hdw])$/.exec(text) ?? [];
  if (amount) return now.getTime() - Number(amount) * (UNIT_MS[unit] ?? 0);
  const [, date, time] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.{0,20}))?$/.exec(text) ?? [];
  const daysAgo = ['today', 'yesterday'].indexOf(text);
  const when = date
    ? new Date(`${date}T${time ?? '00:00'}`)
    : new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo);
  // JavaScript takes 30 February for a day in March.
  const real = date ? !Number.isNaN(when.getTime()) && new Date(date).toISOString().startsWith(date) : daysAgo >= 0;
  if (!real)
    throw new InvalidArgumentError(
      'It should be a date such as 2026-03-31, an age such as 12h, 7d or 2w, today or yesterday.',
    );
  return time || edge === 'start' ? when.getTime() : when.setDate(when.getDate() + 1) - 1;
}

/** "2026-03-31 14:02", in local time. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}
