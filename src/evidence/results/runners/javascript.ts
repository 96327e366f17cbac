import type { Failure } from '../../../events/outcome.ts';
import {
  addCounts,
  blockAfter,
  countsIn,
  emptyReading,
  failureFrom,
  isSummaryAlone,
  Outline,
  type Runner,
  withoutDuration,
} from './runner.ts';

export const vitest: Runner = {
  name: 'vitest',
  hints: [' RUN  v', 'Test Files ', ' FAIL  ', ' Tests  ', ' × ', '⎯⎯'],
  read(lines) {
    const reading = emptyReading();
    const listed: Failure[] = [];
    let file = '';
    for (const [index, line] of lines.entries()) {
      if (/^ *Tests {2}\d+ [a-z]/.test(line)) addCounts(reading, countsIn(line));
      else if (/^ *(?:Test Files {2}\d+ failed|Errors {2}\d+ error)/.test(line)) reading.verdict = 'fail';
      const [, mark, rest = ''] = /^ *(FAIL |[✓×↓❯]) (.+)/.exec(line) ?? [];
      if (mark === 'FAIL ' && / > | \[ /.test(rest)) {
        // Tests that fail alike are listed together, above one message.
        const block = blockAfter(lines, index, /^⎯/).filter((text) => !text.startsWith(' FAIL '));
        reading.failures.push(failureFrom(rest.replace(/ \[ .* \]$/, ''), block));
      } else if (mark === '❯') file = /^(.+) \(\d+ tests? \|/.exec(rest)?.[1] ?? file;
      else if (mark) {
        const test = withoutDuration(rest.replace(/ \(retry x\d+\)/, ''));
        const full = /^(?:\S+ +)?\S+\.\w+ > /.test(test);
        if (mark === '×' && (full || file)) {
          const reason = /^ *→ (.*)/.exec(lines[index + 1] ?? '')?.[1] ?? '';
          listed.push({ test: full ? test : `${file} > ${test}`, reason });
        } else if (full) reading[mark === '✓' ? 'passed' : 'skipped'].push(test);
      }
    }
    // The default reporter's list leaves out the suites, so it serves only where the details were cut.
    if (reading.failures.length === 0) reading.failures = listed;
    return reading;
  },
};

const JEST_NOTICE = /^(?:Console|(?:Validation|Deprecation) Warning|Cannot log after|process\.exit called)/;

export const jest: Runner = {
  name: 'jest',
  hints: ['Tests: ', '● ', '✕ ', 'Test Suites: '],
  read(lines) {
    const reading = emptyReading();
    let outline = new Outline();
    let file: string | undefined;
    const explained = lines.some((line) => line.startsWith('  ● '));
    for (const [index, line] of lines.entries()) {
      if (/^Tests: +(?:\d+ [a-z]+, )*\d+ total/.test(line)) addCounts(reading, countsIn(line));
      else if (/^Test Suites: \d+ failed/.test(line)) reading.verdict = 'fail';
      const heading = /^ ?(?:PASS|FAIL) +(\S+\.[cm]?[jt]sx?)\b/.exec(line);
      if (heading) [file, outline] = [heading[1], new Outline()];
      const [, mark, rest = ''] = /^ {2,}([●✓√✕○✎]) (.+)/.exec(line) ?? [];
      if (mark === '●') {
        if (JEST_NOTICE.test(rest) || !line.startsWith('  ●')) continue;
        const test = rest === 'Test suite failed to run' ? (file ?? rest) : rest.replaceAll(' › ', ' > ');
        reading.failures.push(failureFrom(test, blockAfter(lines, index, /^ {2}● |^ ?(?:PASS|FAIL) |^Test Suites:/)));
      } else if (mark && (file || mark === '✕')) {
        const test = outline.nameOf(line, withoutDuration(rest));
        if (mark === '✕') {
          if (file || !explained) reading.failures.push({ test, reason: '' });
        } else if (mark === '○' || mark === '✎')
          reading.skipped.push(outline.nameOf(line, rest.replace(/^(?:skipped|todo) /, '')));
        else reading.passed.push(test);
      } else if (/^ {2,}\S/.test(line)) outline.enter(line);
    }
    return reading;
  },
};

export const mocha: Runner = {
  name: 'mocha',
  hints: [' passing', ' failing', '\n  1) ', '\n  2) '],
  read(lines) {
    const reading = emptyReading();
    const outline = new Outline();
    const listed = emptyReading();
    for (const [index, line] of lines.entries()) {
      if (/^ *\d+ (?:passing \(\d+\w+\)|failing|pending)$/.test(line))
        addCounts(reading, countsIn(line), !line.includes('passing'));
      const [, mark = '', title = ''] = /^ {2,}([✔✓-]|\d+\)) (.+)/.exec(line) ?? [];
      if (mark.endsWith(')') && /^ {2}\d/.test(line) && !title.includes(' › ')) {
        const block = [title, ...blockAfter(lines, index, /^ {2}\d+\) /)];
        const end = block.slice(0, 10).findIndex((text) => text.endsWith(':'));
        const test = block.slice(0, end + 1).map((text) => text.trim());
        const failure = failureFrom(test.join(' > ').slice(0, -1), block.slice(end + 1));
        if (end >= 0 && (reading.counts || failure.path)) reading.failures.push(failure);
      } else if (reading.counts) continue;
      else if (mark === '-') listed.skipped.push(outline.nameOf(line, title));
      else if (mark === '✔' || mark === '✓') listed.passed.push(outline.nameOf(line, withoutDuration(title)));
      else if (!mark && /^ {2,}\S/.test(line)) outline.enter(line);
    }
    // Ticks and dashes are in many outputs; only the summary shows that they were Mocha's.
    if (!reading.counts) return reading;
    // The count of failures comes last, and is the first to be cut.
    const crossed = lines.some((line) => /^ {4,}\d+\) |^ {2}[.․,]*![.․,!]*$/.test(line));
    const verdict = crossed || isSummaryAlone(lines) ? 'unclear' : undefined;
    return { ...reading, verdict, passed: listed.passed, skipped: listed.skipped };
  },
};
