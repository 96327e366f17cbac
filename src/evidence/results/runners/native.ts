import { addCounts, blockAfter, countsIn, emptyReading, failureFrom, placeIn, type Runner } from './runner.ts';

const GO_BOUNDARY = /^ *(?:--- [A-Z]{4}: |=== [A-Z]+ )|^(?:FAIL|PASS|ok)\b/;

export const goTest: Runner = {
  name: 'go test',
  hints: ['--- FAIL', '--- PASS', '--- SKIP', 'ok  \t', 'FAIL\t'],
  read(lines) {
    const reading = emptyReading();
    // With -v a test's messages come before its verdict; without, after.
    const logged = new Map<string, string[]>();
    const parents = new Set<string>();
    for (const [index, line] of lines.entries()) {
      if (/^FAIL(?:$|\s+\S+\s+(?:\d[\d.]*s|\[\w+ failed\]))/.test(line)) reading.verdict = 'fail';
      else if (/^ok\s+\S+\s+(?:\d[\d.]*s|\(cached\))(?!.*no tests to run)/.test(line)) reading.verdict ??= 'pass';
      const [, verdict, test] = /^ *(?:---|===) ([A-Z]+):? +(\S+)/.exec(line) ?? [];
      if (!test) continue;
      const block = verdict === 'PASS' || verdict === 'SKIP' ? [] : blockAfter(lines, index, GO_BOUNDARY);
      if (block.length > 0) logged.set(test, [...(logged.get(test) ?? []), ...block].slice(-60));
      if (verdict === 'PASS') reading.passed.push(test);
      else if (verdict === 'SKIP') reading.skipped.push(test);
      else if (verdict === 'FAIL') {
        const said = logged.get(test) ?? [];
        reading.failures.push({ ...failureFrom(test, said), ...placeIn(said) });
        if (test.includes('/')) parents.add(test.slice(0, test.lastIndexOf('/')));
      }
    }
    reading.failures = reading.failures.filter(({ test = '' }) => !parents.has(test));
    return reading;
  },
};

export const cargoTest: Runner = {
  name: 'cargo test',
  hints: ['test result: ', ' ... FAILED', ' ... ok', ' stdout ----'],
  read(lines) {
    const reading = emptyReading();
    // A doc test's name holds its line, which moves.
    const named = (test: string): string => test.replace(/ \(line \d+\)| - should panic$/g, '');
    for (const [index, line] of lines.entries()) {
      if (/^test result: (?:ok|FAILED)\. /.test(line)) addCounts(reading, countsIn(line));
      const [, test, verdict] = /^test (.+) \.\.\. (ok|FAILED|ignored)\b/.exec(line) ?? [];
      if (test && verdict === 'FAILED') reading.failures.push({ test: named(test), reason: '' });
      else if (test) reading[verdict === 'ok' ? 'passed' : 'skipped'].push(named(test));
      const explained = /^---- (.+) stdout ----$/.exec(line)?.[1];
      if (explained) {
        const block = blockAfter(lines, index, /^---- |^failures:/);
        const panic = block.findIndex((text) => text.includes(' panicked at '));
        const message = block.slice(block[panic]?.endsWith(':') ? panic + 1 : Math.max(panic, 0));
        reading.failures.push({ ...failureFrom(named(explained), message), ...placeIn(block.slice(panic)) });
      } else if (line === 'failures:') {
        for (const name of blockAfter(lines, index, /^(?! {4}\S)/))
          reading.failures.push({ test: named(name.trim()), reason: '' });
      }
    }
    return reading;
  },
};
