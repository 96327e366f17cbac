import { fingerprint } from '../../base/text/hash.ts';

/** What differs between two runs that went the same way. Other numbers stay: a falling count is progress. */
const NOISE = new RegExp(
  [
    // Dates, times of day and durations
    String.raw`\b\d{4}[-/]\d\d[-/]\d\d(?:[T _]\d\d[:_-]\d\d[\d:.,_-]{0,16}Z?)?|\b\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?`,
    String.raw`\b\d{1,9}(?:\.\d{1,12})? ?(?:[mµn]?s|secs?|seconds?)\b|duration_ms:? [\d.]+`,
    // Addresses, ids and hashes
    String.raw`\b(?:0x[\da-f]{6,16}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?!\d+\b)[\da-f]{7,64})\b`,
    // Temporary names
    String.raw`/(?:tmp|var/folders)/[^\s'":)]{1,200}|\btmp[\w-]{6,40}`,
    // Line numbers, processes and ports
    String.raw`\.[a-z]{1,6}(?::\d{1,7}){1,2}|\.\w{2,3}\(\d{1,7},\d{1,4}\)`,
    String.raw`(?:line|pid|PID|localhost|127\.0\.0\.1|goroutine|\(node)[ :=]\d{1,8}`,
  ].join('|'),
  'g',
);

export const normalise = (text: string): string => text.replace(NOISE, '#').replace(/\s{2,}/g, ' ');

const NORMALISED_CHARACTERS = 1500;

/** Noise is taken out of the two ends only. In the middle it makes two outputs differ, which raises no alarm. */
export function hashOutput(lines: string[]): string {
  const text = lines.join('\n');
  const from = text.indexOf('\n', NORMALISED_CHARACTERS);
  const to = text.lastIndexOf('\n', text.length - NORMALISED_CHARACTERS);
  if (from < 0 || from >= to) return fingerprint(normalise(text));
  return fingerprint(normalise(text.slice(0, from)) + text.slice(from, to) + normalise(text.slice(to)));
}
