import { fingerprint } from '../../text/hash.ts';

/** What differs between two runs that went the same way. Other numbers stay: a falling count is progress. */
const NOISE: RegExp[] = [
  /\b\d{4}[-/]\d\d[-/]\d\d(?:[T _]\d\d[:_-]\d\d[\d:.,_-]{0,16}Z?)?|\b\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?/g,
  /(?<![\w.])\d{1,9}(?:\.\d{1,12})? ?(?:[mµn]?s|secs?|seconds?)\b|duration_ms:? [\d.]+/g,
  /\b0x[\da-f]{6,16}\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=\d{0,63}[a-f])(?=[a-f]{0,63}\d)[\da-f]{7,64}\b/g,
  /\/(?:tmp|var\/folders)\/[^\s'":)]{1,200}|\btmp[\w-]{6,40}/g,
  /(?<=\.[a-z]{1,6})(?::\d{1,7}){1,2}|\(\d{1,7},\d{1,4}\)|\bline \d{1,7}/g,
  /(?<=\b(?:pid|PID|localhost|127\.0\.0\.1|goroutine)[ :=]|\(node:)\d{1,8}/g,
];

export function normalise(text: string): string {
  return NOISE.reduce((rest, noise) => rest.replace(noise, '#'), text).replace(/\s+/g, ' ');
}

const NORMALISED_CHARACTERS = 3000;

/** Noise is taken out of the two ends only. In the middle it makes two outputs differ, which raises no alarm. */
export function hashOutput(lines: string[]): string {
  let [from, to] = [0, lines.length];
  for (let size = 0; from < to && size < NORMALISED_CHARACTERS; from++) size += (lines[from]?.length ?? 0) + 1;
  for (let size = 0; from < to && size < NORMALISED_CHARACTERS; to--) size += (lines[to - 1]?.length ?? 0) + 1;
  const ends = normalise([...lines.slice(0, from), ...lines.slice(to)].join('\n'));
  return fingerprint(ends + lines.slice(from, to).join('\n'));
}
