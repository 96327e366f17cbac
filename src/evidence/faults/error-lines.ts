import { clip, stripEscapes } from '../../base/text/plain.ts';

const MAX_LINES = 6;
const MAX_LINE_LENGTH = 600;

const HINT = /rror|RROR|ERR\b|ERR_|xception|FAIL|ailed|fail\b|atal|anic|✗|✘|×|❌|[45]\d\d \(|denied|refused|not found/;
/** Programs print these in English, whatever language the person writes. */
const ERROR = new RegExp(
  [
    String.raw`(?:\b[A-Z][\w.]{0,60})?(?:Error|Exception)(?: \[\w+\])?: \S`,
    String.raw`(?:^|[\]:|] ?|\d )(?:error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?: \S|\d:\d+ +error `,
    String.raw`\b(?:ERROR|FATAL|FAIL|FAILED|ERR!|ERR_[A-Z_]+)(?![\w=])|^npm error |##\[error\]|panicked at`,
    '(?:level|severity)"?[=:] ?"?(?:error|fatal)|"error": ?["{]',
    String.raw`^\W{0,4}[✗✘×❌] \S|^\(fail\) |\tfail\t|^\W{0,4}(?:Uncaught|Unhandled|Failed to) |\b[45]\d\d \([A-Z]`,
    String.raw`\b[\w-]+ failed(?::| with )|: (?:command not found|permission denied|connection refused)`,
  ].join('|'),
);
/** Source code and tallies speak of errors too. */
const NO_ERROR = /[;{,]$|^\s*(?:\/\/|\d+ ?\||[-+] |throw |raise |return |except |catch )|\b0 (?:fail|error)|: +0\b/;
/** Lines that end any failure, and so say nothing about this one. */
const GENERIC =
  /expect\(received\)|task failed|exit(?:ed with)? (?:code|status)|ELIFECYCLE|^FAIL(?:\s+\S+\s+[\d.]+s)?$/;

/** The lines of a pasted text or a log in which a program reports a failure, the telling ones first. */
export function errorLines(text: string): string[] {
  if (!HINT.test(text)) return [];
  const lines = stripEscapes(clip(text, 60_000))
    .split('\n')
    .map((line) => line.slice(0, MAX_LINE_LENGTH).trim())
    .filter((line) => HINT.test(line) && ERROR.test(line) && !NO_ERROR.test(line));
  const telling = lines.filter((line) => !GENERIC.test(line));
  return [...new Set(telling.length ? telling : lines)].slice(0, MAX_LINES);
}
