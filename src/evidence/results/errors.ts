import type { Failure } from '../../events/outcome.ts';
import { readTraceback } from './runners/python.ts';
import { blockAfter, placeIn } from './runners/runner.ts';

const HINT = /rror|RROR|xception|FAIL|ailed|atal|anic|\.go:|not found|No such|denied|fault|✗|❌/;

/** Each gives a path, a line and a message. */
const DIAGNOSTICS = [
  // tsc, C#
  /^(\S[^(]{0,200})\((\d+),\d+\): (error .+)/,
  // gcc, clang, javac, mypy, tsc --pretty
  /^((?:[A-Z]:)?[^\s:]+):(\d+)(?::\d+)?(?::| -) ((?:fatal )?error\b.+)/,
  /^(?:vet: )?([^\s:]+\.go):(\d+):\d+: (.+)/,
  // javac under Maven; Kotlin
  /^\[ERROR\] (\S+):\[(\d+),\d+\] (.+)/,
  /^e: (?:file:\/\/)?(\S+?):(\d+):\d+ (.+)/,
];

/** Lines that only a program in trouble prints. */
const CRASH =
  /^(?:Uncaught |Exception in thread "[^"]*" |Caused by: )?(?:[\w$]+\.)*(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?: \S|^(?:error(?:\[\w+\])?|fatal(?: error)?|panic): |^thread '.*panicked at|^\S*make(?:\[\d+\])?: \*\*\* |Segmentation fault|undefined reference to|: command not found$|^ +\d+:\d+ +error /;

/** How scripts report a failure that they caught themselves. */
const COMPLAINT =
  /^\W{0,8}(?:ERROR|FAIL(?:ED|URE)?|FATAL|Error|Failed)\b|[✗❌]|\b(?:[Ee]rror|[Ff]ailed|[Ee]xception)(?: \w+){0,4}: \S|\bFAIL(?:ED)?\W{0,3}$|No such file or directory|Permission denied/;
const NO_COMPLAINT =
  /\b(?:0|[Nn]o) (?:errors?|fail)|(?:[Ee]rrors?|[Ff]ailed|FAILED): (?:0|None|null|nil|[Ff]alse)\b|[✓✔✅]|\b(?:[Ee]xpected(?:ly)? (?:error|fail|exception)|as expected|[Cc]orrectly|[Ww]arning|WARN)/;

export type Errors = {
  failures: Failure[];
  /** A compiler's or a runtime's own words, as against a script's. */
  certain: boolean;
};

/** Errors from compilers, runtimes and ad-hoc scripts. */
export function readErrors(lines: string[]): Errors {
  const failures: Failure[] = [];
  const complaints: Failure[] = [];
  let frame = -1;
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('  File "')) frame = index;
    if (!HINT.test(line)) continue;
    const [, path, at, reason] = DIAGNOSTICS.find((pattern) => pattern.test(line))?.exec(line) ?? [];
    const endsTraceback = frame >= 0 && index - frame < 8 && /^[\w.]+(?::|$)/.test(line);
    if (reason) failures.push({ path, line: Number(at), reason });
    else if (endsTraceback) {
      failures.push({ ...readTraceback(lines.slice(Math.max(0, index - 60), index + 1)), reason: line });
      frame = -1;
    } else if (CRASH.test(line)) {
      const frames = blockAfter(lines, index, /^\S/, 12).filter((text) => /^\s*(?:at|-->) /.test(text));
      const detail = line.endsWith(':') ? ` ${blockAfter(lines, index, /^\s*at /, 4).join(' ')}` : '';
      failures.push({ reason: line + detail, ...placeIn(frames) });
    } else if (COMPLAINT.test(line) && !NO_COMPLAINT.test(line)) complaints.push({ reason: line });
  }
  return { failures: failures.length > 0 ? failures : complaints, certain: failures.length > 0 };
}
