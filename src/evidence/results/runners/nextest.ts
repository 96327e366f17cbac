import { addCounts, blockAfter, countsIn, emptyReading, failureFrom, placeIn, type Runner } from './runner.ts';

/** A status, the time, the progress, the binary and the test. */
const STATUS = /^ *(TRY \d+ )?([A-Z][A-Z+ -]{1,12}|FLAKY \d+\/\d+) \[[ \d.>s]+\] (?:\([ \d/─-]+\) )?\S+ +(\S+)$/;
const PASSES = /^(?:PASS|LEAK$|FLAKY)/;
const FAILS = /FAIL|^(?:SIG|ABORT|TIMEOUT|TMT|SEGV|ABRT)/;
const NEXT_TEST = /^ *(?:TRY \d+ )?[A-Za-z][\w/+ -]{1,12} \[[ \d.>s]+\] /;

/** Its names are those of `cargo test`, whose report it quotes for each failure. */
export const nextest: Runner = {
  name: 'nextest',
  hints: [' Summary [', ' PASS [', ' FAIL [', 'Nextest run'],
  read(lines) {
    const reading = emptyReading();
    const passedOnRetry = new Set<string>();
    for (const [index, line] of lines.entries()) {
      const [, total, summary] = /^ *Summary \[[ \d.s]+\] (?:\d+\/)?(\d+) tests? run: (.*)/.exec(line) ?? [];
      if (summary) {
        const counts = countsIn(summary.replace(/timed out|exec failed/g, 'failed'));
        if (total !== '0') addCounts(reading, counts);
      }
      const [, retry, status = '', test] = STATUS.exec(line) ?? [];
      if (!test) continue;
      if (PASSES.test(status)) {
        reading.passed.push(test);
        if (retry || status.startsWith('FLAKY')) passedOnRetry.add(test);
      } else if (status === 'SKIP') reading.skipped.push(test);
      else if (FAILS.test(status)) {
        const block = blockAfter(lines, index, NEXT_TEST, 200);
        const panic = block.findIndex((text) => / panicked at |^ *Error: /.test(text));
        const said = panic < 0 ? [] : block.slice(block[panic]?.endsWith(':') ? panic + 1 : panic);
        // Only a test's first panic is followed by the note on backtraces, which ends the message.
        const end = said.findIndex((text) => !text || /^ *(?:─|Cancelling)/.test(text));
        const { reason } = failureFrom(test, end < 0 ? said : said.slice(0, end));
        const place = panic < 0 ? {} : placeIn(block.slice(panic));
        reading.failures.push({ test, reason: reason || (status === 'FAIL' ? '' : status), ...place });
      }
    }
    reading.failures = reading.failures.filter(({ test = '' }) => !passedOnRetry.has(test));
    return reading;
  },
};
