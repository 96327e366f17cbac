import { fingerprint } from '../../base/text/hash.ts';

/** What differs between two runs that went the same way. Other numbers stay: a falling count is progress. */
const VARYING = new RegExp(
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

export const normalise = (text: string): string => text.replace(VARYING, '#').replace(/\s{2,}/g, ' ');

const NORMALISED_CHARACTERS = 1500;

/** What varies is taken out of the two ends only. In the middle it makes two outputs differ, which raises no alarm. */
export function hashOutput(lines: string[]): string {
  const text = lines.join('\n');
  const from = text.indexOf('\n', NORMALISED_CHARACTERS);
  const to = text.lastIndexOf('\n', text.length - NORMALISED_CHARACTERS);
  if (from < 0 || from >= to) return fingerprint(normalise(text));
  return fingerprint(normalise(text.slice(0, from)) + text.slice(from, to) + normalise(text.slice(to)));
}

/** What a shell or a toolchain prints whatever the command was. */
const NOISE =
  /(?:^|[\s/])\.?(?:bash(?:rc|_profile)|z(?:shrc|shenv|profile|login)|profile(?:\.d\/[\w.-]{1,60})?):|setlocale|cannot be preloaded|no job control|cannot set terminal process group|^\W{0,4}(?:\(node:\d+\) (?:\[\w+\] )?)?(?:Deprecation|Experimental)Warning|:\d+: (?:Deprecation|Future)Warning|^npm (?:warn|notice)|^\W{0,4}DEPRECAT|^\(Use `node --trace-/i;

/** How a task runner says that something below it failed. Every failure ends so. */
const SIGN_OFF = new RegExp(
  [
    String.raw`^(?:\[[^\]]{1,60}\] )?(?:\w+ )?ERROR:? +(?:task|run|command) failed`,
    String.raw`^\S*make(?:\[\d+\])?: \*\*\* .{0,200}Error \d+|^ninja: build stopped|ELIFECYCLE`,
    String.raw`ERR_PNPM_RECURSIVE_|^× "pnpm recursive|^Failed: +\S+#\S|^\S+#\S+ +ERROR +command `,
    String.raw`^npm (?:error|ERR!)(?:$| (?:code \d|errno \d|path |command |workspace |location |Lifecycle script|Test failed|A complete log))`,
    String.raw`^(?:[\w-]{1,12}:? )?(?:script "[^"]*"|recipe \S+|Failed to run task \S+|command|process)(?: \w+){0,5} (?:exit )?(?:code|status):? \d+\.?$`,
    String.raw`^(?:error: )?exit(?:ed with)? (?:code|status):? \d+\.?$`,
    String.raw`^\W{0,4}(?:(?:build|tests?) )?fail(?:ed|ure)?(?: in [\dms ]+)?\W{0,3}$|^FAILURE: Build failed with an exception`,
    '^error: (?:could not compile|aborting due to|test failed, to rerun|test run failed)|^info Visit https://yarnpkg',
  ].join('|'),
  'i',
);

export const isNoise = (line: string): boolean => NOISE.test(line);

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** The line could end any failure, so two that share it need not be alike. */
export const isSignOff = (line: string): boolean => SIGN_OFF.test(line.trim());
