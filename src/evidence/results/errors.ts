import type { Failure } from '../../events/outcome.ts';
import { isNoise, isSignOff } from './normalise.ts';
import { readTraceback } from './runners/python.ts';
import { blockAfter, placeIn } from './runners/runner.ts';

const MAX_ERRORS = 1000;
const HINT = /rror|RR(?:OR|!)|xception|FAIL|ailed|atal|anic|\.go:|not (?:found|recog)|No such|denied|fault|✗|❌/;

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
  /^(?:Uncaught |Exception in thread "[^"]*" |Caused by: )?(?:[\w$]+\.)*(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?: \S|^(?:error(?:\[\w+\])?|fatal(?: error)?|panic): |^thread '.*panicked at|^\S*make(?:\[\d+\])?: \*\*\* |Segmentation fault|undefined reference to|: command not found$|' is not recognized as (?:an internal|\w+ name of a cmdlet)|^ +\d+:\d+ +error /;

/** How scripts report a failure that they caught themselves. */
const COMPLAINT =
  /^\W{0,8}(?:ERROR|FAIL(?:ED|URE)?|FATAL|Error|Failed)\b|\blevel=(?:error|fatal)\b|^npm (?:error|ERR!) (?!A complete log)|[✗❌]|\b(?:[Ee]rror|[Ff]ailed|[Ee]xception)(?: \w+){0,4}: \S|\bFAIL(?:ED)?\W{0,3}$|No such file or directory|Permission denied/;
const NO_COMPLAINT =
  /\b(?:0|[Nn]o) (?:errors?|fail)|(?:[Ee]rrors?|[Ff]ailed|FAILED)(?: \w+)?: +(?:0\b|None|null|nil|[Ff]alse)\b|[✓✔✅]|^\s*(?:\/\/|\* |return )|\b(?:[Ee]xpected(?:ly)? (?:error|fail|exception)|as expected|[Cc]orrectly|[Ww]arning|WARN)/;

export type Errors = {
  failures: Failure[];
  /** A compiler's or a runtime's own words, as against a script's. */
  certain: boolean;
};

/** The values that an assertion prints below its first line are what shows progress. */
function withDetail(lines: string[], index: number): string {
  const line = lines[index] ?? '';
  const below = blockAfter(lines, index, /^\s*at /, 4);
  const detail = line.endsWith(':')
    ? below
    : below.filter((text) => /^\s*(?:expected|received|actual|got)\b/i.test(text));
  return [line, ...detail].join(' ');
}

const ALL_WELL =
  /\ball (?:\w+ ){0,3}(?:passed|succe)|\b0 fail|\bfailed: +0\b|^OK\b|\bbuil[dt] (?:succe|in )|\bcompiled successfully/i;

/** The last words say that all went well, so the errors before them were expected or recovered from. */
export function endsWell(lines: string[]): boolean {
  const last = lines.slice(-12).filter(Boolean).slice(-3);
  const verdict = last.findIndex((line) => ALL_WELL.test(line));
  return verdict >= 0 && readErrors(last.slice(verdict)).failures.length === 0;
}

/** Errors from compilers, runtimes and ad-hoc scripts. */
export function readErrors(lines: string[]): Errors {
  const failures: Failure[] = [];
  const complaints: Failure[] = [];
  let frame = -1;
  for (const [index, line] of lines.entries()) {
    if (failures.length >= MAX_ERRORS) break;
    if (line.startsWith('  File "')) frame = index;
    if (!HINT.test(line) || isNoise(line)) continue;
    const [, path, at, reason] = DIAGNOSTICS.find((pattern) => pattern.test(line))?.exec(line) ?? [];
    const endsTraceback = frame >= 0 && index - frame < 8 && /^[\w.]+(?::|$)/.test(line);
    if (reason) failures.push({ path, line: Number(at), reason });
    else if (endsTraceback) {
      failures.push({ ...readTraceback(lines.slice(Math.max(0, index - 60), index + 1)), reason: line });
      frame = -1;
    } else if (CRASH.test(line)) {
      const frames = blockAfter(lines, index, /^\S/, 12).filter((text) => /^\s*(?:at|-->) /.test(text));
      failures.push({ reason: withDetail(lines, index), ...placeIn(frames) });
    } else if (complaints.length < MAX_ERRORS && COMPLAINT.test(line) && !NO_COMPLAINT.test(line))
      complaints.push({ reason: withDetail(lines, index) });
  }
  // A runner's last line shows that something failed, and any other line is a better account of what.
  const telling = [failures, complaints].map((list) => list.filter(({ reason }) => !isSignOff(reason)));
  const best = [...telling, failures, complaints].find((list) => list.length > 0);
  return { failures: best ?? [], certain: failures.length > 0 };
}

const COMPILED = /\.(?:go|rs|java|kt|[cm]?tsx?|c|cc|cpp|h|hpp|cs|swift)$/;
const AT_RUN_TIME = /Error:|Exception|panic|[aA]ssert/;

/** A complaint of a compiler or a linter about a line of code, as against a failure of code that ran. */
export const isCompilerError = ({ test, path = '', reason }: Failure): boolean =>
  !test && COMPILED.test(path) && !AT_RUN_TIME.test(reason);
