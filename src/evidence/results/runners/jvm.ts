import { addCounts, blockAfter, emptyReading, failureFrom, placeIn, type Runner } from './runner.ts';

/** "CartTest.addsPrices": the closing summary, which is all that `| tail` leaves, has no package. */
function surefireName(name: string): string {
  const [, method, owner] = /^(\w+)\(([\w$]+\.[\w.$]+)\)$/.exec(name) ?? [];
  return (method ? `${owner}.${method}` : name.replace(/\(.*/, '')).split('.').slice(-2).join('.');
}

export const maven: Runner = {
  name: 'maven',
  hints: ['Tests run: ', '<<< '],
  read(lines) {
    const reading = emptyReading();
    let inSummary = false;
    for (const [index, whole] of lines.entries()) {
      const line = whole.replace(/^\[[A-Z]+\] ?/, '');
      const totals = /^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/.exec(line);
      if (totals) {
        const [run = 0, failures = 0, errors = 0, skipped = 0] = totals.slice(1).map(Number);
        addCounts(reading, { passed: run - failures - errors - skipped, failed: failures + errors, skipped });
        inSummary = false;
      } else if (/^(?:Failures|Errors):$/.test(line)) inSummary = true;
      else if (line === 'BUILD FAILURE') reading.verdict = 'fail';
      const name = /^(?!Tests run)(\S+)(?: --)? +Time elapsed: .* <<< (?:FAILURE|ERROR)!/.exec(line)?.[1];
      if (name) reading.failures.push(failureFrom(surefireName(name), blockAfter(lines, index, /^\[[A-Z]+\]/)));
      const listed = (inSummary || whole.startsWith('[ERROR]   ')) && /^ {2}([\w$.]+\.\w+)\S* (.*)/.exec(line);
      if (listed) reading.failures.push({ test: surefireName(listed[1] ?? ''), reason: listed[2] ?? '' });
    }
    return reading;
  },
};

export const gradle: Runner = {
  name: 'gradle',
  hints: [' FAILED', ' PASSED', ' completed, ', 'BUILD SUCCESSFUL'],
  read(lines) {
    const reading = emptyReading();
    let tested = false;
    for (const [index, line] of lines.entries()) {
      const total = /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?/.exec(line);
      if (total) {
        const [run = 0, failed = 0, skipped = 0] = total.slice(1).map((amount) => Number(amount ?? 0));
        addCounts(reading, { passed: run - failed - skipped, failed, skipped });
      }
      const task = /^> Task \S*:\w*[tT]est( FAILED)?$/.exec(line);
      tested ||= Boolean(task);
      if (task?.[1]) reading.verdict = 'fail';
      else if (tested && line.startsWith('BUILD SUCCESSFUL')) reading.verdict ??= 'pass';
      const [, test, verdict] = /^([\w.$]+ > .+) (PASSED|FAILED|SKIPPED)$/.exec(line) ?? [];
      if (!test) continue;
      if (verdict !== 'FAILED') {
        reading[verdict === 'PASSED' ? 'passed' : 'skipped'].push(test);
        continue;
      }
      const block = blockAfter(lines, index, /^\S/);
      reading.failures.push({ ...failureFrom(test, block), ...placeIn(block) });
    }
    return reading;
  },
};
