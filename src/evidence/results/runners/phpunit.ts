import { addCounts, blockAfter, emptyReading, failureFrom, placeIn, type Reading, type Runner } from './runner.ts';

const FRAME = /^\S+\.php:\d+$/;

function failureIn(test: string, block: string[]): Reading['failures'][number] {
  const frames = block.filter((text) => FRAME.test(text) && !text.includes('/vendor/'));
  const end = block.findIndex((text) => FRAME.test(text));
  return { ...failureFrom(test, end < 0 ? block : block.slice(0, end)), ...placeIn(frames) };
}

function readSummary(line: string, reading: Reading): void {
  const clean = /^OK \((\d+) tests?, \d+ assertions?\)/.exec(line);
  if (clean) addCounts(reading, { passed: Number(clean[1]) });
  if (!/^Tests: \d+, Assertions: \d+/.test(line)) return;
  const amount = (label: string): number => Number(new RegExp(`(?:^|, )${label}: (\\d+)`).exec(line)?.[1] ?? 0);
  const [failed, skipped] = [amount('Failures') + amount('Errors'), amount('Skipped') + amount('Incomplete')];
  addCounts(reading, { passed: Math.max(0, amount('Tests') - failed - skipped), failed, skipped });
}

export const phpunit: Runner = {
  name: 'phpunit',
  hints: ['PHPUnit ', ', Assertions: ', ' assertion', '::test'],
  read(lines) {
    const reading = emptyReading();
    // With --testdox the marks are ticks and crosses, which any script may print.
    const marked = lines.some((line) => /^PHPUnit \d|^Tests: \d+, Assertions: |^OK \(\d+ tests?, /.test(line));
    let listing = 'failure';
    let suite: string | undefined;
    for (const [index, line] of lines.entries()) {
      readSummary(line, reading);
      // Warnings, deprecations and risky tests are listed in the same way as failures.
      listing = /^There w(?:as|ere) \d+ (.+?)s?:$|^\d+ tests? (triggered) /.exec(line)?.[1] ?? listing;
      if (/^\d+ tests? triggered /.test(line)) listing = 'issue';
      const named = /^\d+\) ([\w\\]+::\w+(?: with data set (?:#\d+|"[^"]*")|#\d+|@.+?(?= with data \())?)/.exec(line);
      if (named?.[1] && (listing === 'failure' || listing === 'error'))
        reading.failures.push(failureIn(named[1], blockAfter(lines, index, /^\d+\) |^--$|^[A-Z]+!$/)));
      if (!marked) continue;
      const [, mark, title] = /^ ([✔✘↩∅]) (.+)/.exec(line) ?? [];
      if (/^\S/.test(line)) suite = line.replace(/ \(.*/, '');
      if (!title || !suite) continue;
      const test = `${suite} > ${title}`;
      if (mark !== '✘') reading[mark === '✔' ? 'passed' : 'skipped'].push(test);
      else {
        const block = blockAfter(lines, index, /^(?! +[│┐├┴╵])/).map((text) => text.replace(/^ +[│┐├┴╵] ?/, ''));
        reading.failures.push(failureIn(test, block));
      }
    }
    return reading;
  },
};
