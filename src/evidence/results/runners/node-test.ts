import {
  addCounts,
  blockAfter,
  emptyReading,
  failureFrom,
  indentOf,
  placeIn,
  type Reading,
  type Runner,
  withoutDuration,
} from './runner.ts';

// Tests go by their own title, without their suites': that is all the closing list of failures gives.

function readSummary(line: string, reading: Reading): void {
  const [, word, amount] = /^[#ℹ] (pass|fail|cancelled|skipped|todo) +(\d+)$/.exec(line) ?? [];
  if (!word) return;
  const kind = word === 'pass' ? 'passed' : word === 'fail' || word === 'cancelled' ? 'failed' : 'skipped';
  addCounts(reading, { [kind]: Number(amount) }, word !== 'pass');
}

function tapReason(block: string[]): string {
  const at = block.findIndex((line) => /^ *(?:error|message): /.test(line));
  const first = block[at];
  if (!first) return '';
  const value = first.slice(first.indexOf(':') + 1).trim();
  if (!/^[|>]-?$/.test(value)) return value.replace(/^(['"])(.*)\1$/, '$2');
  const body = blockAfter(block, at, new RegExp(`^ {0,${indentOf(first)}}\\S`));
  return failureFrom('', body).reason;
}

export const tap: Runner = {
  name: 'node:test',
  hints: ['TAP version', '# Subtest', 'not ok ', '# pass ', '# fail '],
  read(lines) {
    const reading = emptyReading();
    for (const [index, line] of lines.entries()) {
      readSummary(line, reading);
      const [, not, title] = /^ *(not )?ok \d+ (?:- )?(.+)/.exec(line) ?? [];
      if (!title) continue;
      const block = blockAfter(lines, index, /^ *(?:\.\.\.$|(?:not )?ok \d|# Subtest)/);
      const details = block.join();
      if (/type: 'suite'|'subtestsFailed'/.test(details) && !details.includes('hookFailed')) continue;
      const test = title.replace(/ # (?:SKIP|TODO)\b.*/i, '').replace(/\\([#\\])/g, '$1');
      if (/ # (?:SKIP|TODO)\b/i.test(title)) reading.skipped.push(test);
      else if (not) reading.failures.push({ test, reason: tapReason(block), ...placeIn(block) });
      else reading.passed.push(test);
    }
    return reading;
  },
};

export const spec: Runner = {
  name: 'node:test',
  hints: ['ℹ ', '▶ ', '✖ '],
  read(lines) {
    const reading = emptyReading();
    const suites = new Set<string>();
    for (const [index, line] of lines.entries()) {
      readSummary(line, reading);
      const [, indent, mark, rest = ''] = /^( *)([▶✔✖﹣⚠]) (.+)/.exec(line) ?? [];
      if (mark === '▶') suites.add(indent + rest);
      // The fraction tells these lines from Mocha's and from a linter's.
      const [, title, directive] = /^(.+) \(\d+\.\d+ms\)( # .*)?$/.exec(rest) ?? [];
      if (!title || mark === '▶' || suites.delete(indent + title)) continue;
      const test = withoutDuration(title);
      if (directive || mark === '﹣') reading.skipped.push(test);
      else if (mark === '✔') reading.passed.push(test);
      else {
        const failure = failureFrom(test, blockAfter(lines, index, /^ *[▶✔✖﹣⚠ℹ] |^test at /));
        const before = lines[index - 1] ?? '';
        reading.failures.push({ ...failure, ...(before.startsWith('test at ') && placeIn([before])) });
      }
    }
    return reading;
  },
};
