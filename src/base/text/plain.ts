import stripAnsi from 'strip-ansi';
import { legible } from './names.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Not with Node's `stripVTControlCharacters`, which takes quadratic time on some input. */
export const stripEscapes = (text: string): string => (text.includes('\x1b') ? stripAnsi(text) : text);

/** Text that cannot drive a terminal. Line breaks and tabs stay. */
export const plain = (text: string): string => legible(stripEscapes(text).replace(CONTROL, ''));

/** Plain text on one line, at most `max` characters. */
export function oneLine(text: string, max = 100): string {
  const line = plain(text.slice(0, max * 20))
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > max ? `${line.slice(0, max - 1)}…` : line;
}

/** Keeps the start and the end, where commands and runners say the most. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const head = Math.floor(max / 3);
  return `${text.slice(0, head)}\n[… ${text.length - max} characters left out …]\n${text.slice(head - max)}`;
}

/** "1 test", "1,200 tests". Without Intl, which takes a hook several milliseconds to start. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}

/** "a, b and 3 more". */
export function listed(items: readonly string[], max = 3): string {
  if (items.length > max) return `${items.slice(0, max).join(', ')} and ${items.length - max} more`;
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** One word of a POSIX shell command. */
export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** "just now", "5 minutes ago". */
export function ago(time: number, now = Date.now()): string {
  const minutes = Math.floor((now - time) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${count(minutes, 'minute')} ago`;
  return `${minutes < 48 * 60 ? count(Math.floor(minutes / 60), 'hour') : count(Math.floor(minutes / 1440), 'day')} ago`;
}

/** For text that was decoded elsewhere and kept its byte order mark. Bytes go through `decodeText`. */
export const withoutMark = (text: string): string => (text.startsWith('\uFEFF') ? text.slice(1) : text);

/** "40 s", "12 min", "1.5 h". */
export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 90_000) return `${Math.round(ms / 1000)} s`;
  return ms < 90 * 60_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3600_000).toFixed(1)} h`;
}
