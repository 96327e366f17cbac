import { addCounts, emptyReading, failureFrom, type Runner } from './runner.ts';

const SUMMARY = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped' } as const;

export const bun: Runner = {
  name: 'bun',
  hints: ['bun test v', '(fail) ', ' expect() calls', ' across '],
  read(lines) {
    const reading = emptyReading();
    // On a terminal the marks are ticks and crosses, which any script may print.
    const marked = lines.some((line) => /^bun test v|^Ran \d+ tests? across /.test(line));
    let from = 0;
    for (const [index, line] of lines.entries()) {
      const [, amount, word] = (marked && /^ *(\d+) (pass|fail|skip|todo)$/.exec(line)) || [];
      if (word) addCounts(reading, { [SUMMARY[word as keyof typeof SUMMARY]]: Number(amount) }, word !== 'pass');
      const [, mark, title] = /^(\((?:pass|fail|skip|todo)\)|[✓✗»]) (.+)/.exec(line) ?? [];
      if (!title || (mark?.length === 1 && !marked)) continue;
      const test = title.replace(/ \[[\d.]+m?s\]$/, '');
      if (mark === '(fail)' || mark === '✗') {
        // The explanation comes before the verdict.
        const block = lines.slice(Math.max(from, index - 80), index);
        const error = block.findIndex((text) => /^(?:error|\w*Error): /.test(text));
        reading.failures.push(failureFrom(test, error < 0 ? [] : block.slice(error)));
      } else reading[mark === '(pass)' || mark === '✓' ? 'passed' : 'skipped'].push(test);
      from = index + 1;
    }
    return reading;
  },
};
