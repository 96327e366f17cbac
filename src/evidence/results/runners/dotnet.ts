import { addCounts, blockAfter, emptyReading, failureFrom, type Reading, type Runner } from './runner.ts';

const ONE_LINE_SUMMARY = /^(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+), Skipped: +(\d+)/;
const TERMINAL_SUMMARY = /^Test summary: total: \d+, failed: (\d+), succeeded: (\d+), skipped: (\d+)/;
const END_OF_FAILURE = /^ {2}(?:Passed|Failed|Skipped|Standard) |^(?:Passed|Failed)!|^Test (?:Run|summary)|^\[xUnit/;

function failureIn(test: string, block: string[]): Reading['failures'][number] {
  const trace = block.findIndex((text) => text.trim() === 'Stack Trace:');
  const said = (trace < 0 ? block : block.slice(0, trace)).filter((text) => text.trim() !== 'Error Message:');
  const [, path, line] = block.map((text) => / in (\S.*):line (\d+)$/.exec(text)).find(Boolean) ?? [];
  return { test, reason: failureFrom(test, said).reason, ...(path && { path, line: Number(line) }) };
}

export const dotnet: Runner = {
  name: 'dotnet test',
  hints: ['- Failed: ', 'Total tests: ', 'Test summary: ', '  Failed ', '  Passed ', 'Error Message:'],
  read(lines) {
    const reading = emptyReading();
    for (const [index, line] of lines.entries()) {
      const summary = ONE_LINE_SUMMARY.exec(line) ?? TERMINAL_SUMMARY.exec(line);
      if (summary)
        addCounts(reading, { failed: Number(summary[1]), passed: Number(summary[2]), skipped: Number(summary[3]) });
      if (/^Test Run (?:Failed|Aborted)\.$/.test(line)) reading.verdict = 'fail';
      if (/^Total tests: \d+$/.test(line)) {
        const block = blockAfter(lines, index, /^(?! +\w+: \d+$)/).join();
        const amount = (label: string): number => Number(new RegExp(`${label}: (\\d+)`).exec(block)?.[1] ?? 0);
        const counts = { passed: amount('Passed'), failed: amount('Failed'), skipped: amount('Skipped') };
        // Where the lines do not add up, the one that counts the failures may have been cut.
        if (line.endsWith(` ${counts.passed + counts.failed + counts.skipped}`)) addCounts(reading, counts);
      }
      const [, verdict, test] = /^ {2}(Passed|Failed|Skipped) (\S.*) \[(?:< )?\d[\d hms]{1,16}\]$/.exec(line) ?? [];
      const onTerminal = /: error TESTERROR:$/.test(lines[index - 1] ?? '')
        ? /^ +(\S.*?) \((?:< )?\d[\d hms]{1,16}\): Error Message: ?(.*)/.exec(line)
        : undefined;
      if (onTerminal?.[1])
        reading.failures.push(
          failureIn(onTerminal[1], [onTerminal[2] ?? '', ...blockAfter(lines, index, /^ {0,4}\S/)]),
        );
      else if (!test) continue;
      else if (verdict === 'Failed') reading.failures.push(failureIn(test, blockAfter(lines, index, END_OF_FAILURE)));
      else reading[verdict === 'Passed' ? 'passed' : 'skipped'].push(test);
    }
    return reading;
  },
};
