import type { Failure } from '../../../events/outcome.ts';
import { addCounts, blockAfter, countsIn, emptyReading, placeIn, type Reading, type Runner } from './runner.ts';

const TEST_ID = String.raw`([^\s:]+\.py(?:::[^\s[]+(?:\[.*?\](?= |$))?)?)`;
const VERDICT = '(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)';
const VERDICT_LAST = new RegExp(`^${TEST_ID} (?:<- \\S+ )?${VERDICT}\\b`);
const VERDICT_FIRST = new RegExp(`^(?:\\[gw\\d+\\] \\[ *\\d+%\\] )?${VERDICT} ${TEST_ID}(?: - (.*))?$`);
const SUMMARY = /^(?:=+ )?(?:\d+ [a-z]+(?: [a-z]+)?, )*\d+ [a-z]+(?: [a-z]+)? in \d[\d.]* ?s/;
const SECTION = /^_+ (?:ERROR (?:at \w+ of|collecting) )?([^_ ].*|_\S+) _+$/;

/** The explanations under FAILURES, by their headings: "TestTotal.test_adds". */
function pytestDetails(lines: string[]): Map<string, Failure> {
  const details = new Map<string, Failure>();
  let current: Failure | undefined;
  let inError = false;
  for (const line of lines) {
    const heading = line.startsWith('_') && SECTION.exec(line)?.[1];
    if (heading) {
      current = { test: heading, reason: '' };
      details.set(heading, current);
    } else if (line.startsWith('===')) current = undefined;
    else if (current && /^E {2,}/.test(line)) {
      // Of chained exceptions, the last is the one raised.
      if (!inError) current.reason = line.slice(1).trim();
      // A line with a question mark only points at where two others differ.
      else if (current.reason.length < 600 && !/^E +\? [ ^+-]*$/.test(line))
        current.reason += ` ${line.slice(1).trim()}`;
    } else if (current && !current.path && /^\S+\.py:\d+:/.test(line)) Object.assign(current, placeIn([line]));
    inError = line.startsWith('E');
  }
  return details;
}

export const pytest: Runner = {
  name: 'pytest',
  hints: [
    '.py::',
    ' passed in ',
    ' passed, ',
    ' failed in ',
    ' failed, ',
    ' skipped',
    ' error in ',
    ' errors in ',
    'ERROR collecting',
    '= FAILURES =',
  ],
  read(lines) {
    const reading = emptyReading();
    const details = pytestDetails(lines);
    for (const line of lines) {
      if (SUMMARY.test(line)) {
        const counts = countsIn(line);
        if (counts.passed + counts.failed + counts.skipped > 0) addCounts(reading, counts);
      }
      if (!line.includes('.py')) continue;
      const last = VERDICT_LAST.exec(line);
      const [, verdict, test, reason = ''] = last ? ['', last[2], last[1]] : (VERDICT_FIRST.exec(line) ?? []);
      if (!test) continue;
      if (verdict === 'PASSED' || verdict === 'XPASS') reading.passed.push(test);
      else if (verdict === 'SKIPPED' || verdict === 'XFAIL') reading.skipped.push(test);
      else {
        const [path, ...names] = test.split('::');
        const detail = details.get(names.join('.') || test);
        reading.failures.push({ path, ...detail, test, reason: detail?.reason || reason });
      }
    }
    if (reading.failures.length > 0) return reading;
    // Without the short summary, a test's id has to be put together from its heading and its file.
    for (const [heading, detail] of details) {
      const test = detail.path && `${detail.path}::${heading.replace(/^(\w+)\.(?!py$)/, '$1::')}`;
      if (detail.reason)
        reading.failures.push({ ...detail, test: heading.endsWith('.py') ? heading : test || heading });
    }
    return reading;
  },
};

/** Python 3.11 began to repeat the method inside the brackets. */
const unittestName = (method: string, owner: string): string =>
  owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`;

/** The exception that ends a traceback, and the project's last frame in it. */
export function readTraceback(block: string[]): Failure {
  const frame = block.findLastIndex((line) => /^ +File "/.test(line));
  const raised = block.findIndex((line, index) => index > frame && /^\S/.test(line));
  const own = block.findLast((line) => /^ +File "/.test(line) && !/site-packages|\/lib\/python|"</.test(line));
  const [, path, line] = /File "(.+)", line (\d+)/.exec(own ?? '') ?? [];
  const reason = raised < 0 ? '' : block.slice(raised, raised + 6).join(' ');
  return { reason, ...(path && { path, line: Number(line) }) };
}

function closeUnittestRun(reading: Reading, total: number, ending: string): void {
  const amount = (label: string): number => Number(new RegExp(`(?:\\(|, )${label}=(\\d+)`).exec(ending)?.[1] ?? 0);
  const failed = amount('failures') + amount('errors') + amount('unexpected successes');
  const skipped = amount('skipped') + amount('expected failures');
  addCounts(reading, { passed: Math.max(0, total - failed - skipped), failed, skipped });
}

export const unittest: Runner = {
  name: 'unittest',
  hints: ['Ran ', ') ... ', 'FAIL: ', 'ERROR: test', 'FAILED ('],
  read(lines) {
    const reading = emptyReading();
    let total: number | undefined;
    let running: string | undefined;
    for (const [index, line] of lines.entries()) {
      const [, failed, method, owner = ''] = /^(FAIL: |ERROR: )?(\w+) \((\w+\.[\w.]+)\)/.exec(line) ?? [];
      if (method && failed) {
        const block = blockAfter(lines, index + 1, /^={20}|^Ran \d+ test|^(?:FAIL|ERROR): \w+ \(/, 200).filter(
          (text) => !/^-{20}/.test(text),
        );
        reading.failures.push({ test: unittestName(method, owner), ...readTraceback(block) });
        continue;
      }
      if (method) running = unittestName(method, owner);
      const verdict = running && /(?:^| \.\.\. )(ok$|FAIL$|ERROR$|skipped\b|expected failure$)/.exec(line)?.[1];
      if (running && verdict) {
        if (verdict === 'FAIL' || verdict === 'ERROR') reading.failures.push({ test: running, reason: '' });
        else reading[verdict === 'ok' ? 'passed' : 'skipped'].push(running);
        running = undefined;
      }
      const ran = /^Ran (\d+) tests? in /.exec(line);
      if (ran) total = Number(ran[1]);
      else if (
        /^FAILED \((?:failures|errors|unexpected)/.test(line) ||
        (total !== undefined && /^OK(?: \(|$)/.test(line))
      ) {
        closeUnittestRun(reading, total ?? 0, line);
        total = undefined;
      }
    }
    return reading;
  },
};
