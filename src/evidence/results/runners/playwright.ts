import { addCounts, blockAfter, countsIn, emptyReading, failureFrom, isSummaryAlone, type Runner } from './runner.ts';

const TEST = /^ +(\d+\) |[✓✘-] +\d+ )?((?:\[[^\]]+\] › )?)(\S+):(\d+):\d+ › (.+)/;

export const playwright: Runner = {
  name: 'playwright',
  hints: [' › ', ' passed ('],
  read(lines) {
    const reading = emptyReading();
    let listingFailures = false;
    const passedOnRetry = new Set<string>();
    for (const [index, line] of lines.entries()) {
      if (/^ {2}\d+ (?:passed \(\d[\d.]*\w+\)|failed|skipped|flaky)$/.test(line)) {
        addCounts(reading, countsIn(line.replace('flaky', 'passed')), true);
        listingFailures = line.endsWith('failed');
      }
      const [, mark = '', project, path, at, title] = (line.includes(' › ') && TEST.exec(line)) || [];
      if (!title) continue;
      const own = title.split(' ─')[0]?.replace(/(?: \(retry #\d+\))?(?: \(\d[\d.]*m?s?\))?$/, '');
      const test = `${project}${path} › ${own}`.replaceAll(' › ', ' > ');
      if (mark.endsWith(') ')) {
        const failure = failureFrom(test, blockAfter(lines, index, /^ {2}\d+[) ]|^ +(?:Error Context:|attachment #)/));
        reading.failures.push({ path, line: Number(at), ...failure });
      } else if (mark.startsWith('✘') || (!mark && listingFailures)) reading.failures.push({ test, reason: '' });
      else if (mark.startsWith('-')) reading.skipped.push(test);
      else if (mark) reading.passed.push(test);
      else if (reading.counts) passedOnRetry.add(test);
    }
    reading.failures = reading.failures.filter(({ test = '' }) => !passedOnRetry.has(test));
    if (reading.counts && isSummaryAlone(lines.filter((line) => !/^ {4}\S.* › /.test(line))))
      reading.verdict = 'unclear';
    return reading;
  },
};
