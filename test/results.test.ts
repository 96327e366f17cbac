import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { ResultEvent } from '../src/events/event.ts';
import type { Tool } from '../src/events/tool.ts';
import { readOutcome, readOutput } from '../src/evidence/results/outcome.ts';
import { shellTraits } from '../src/evidence/shell/traits.ts';

const folder = new URL('fixtures/runners/', import.meta.url);
const recorded = (name: string) => readFileSync(new URL(`${name}.txt`, folder), 'utf8');
const files = readdirSync(folder).filter((name) => name.endsWith('.txt'));
const suites = files.flatMap((name) => /(.+)\.fail\.txt/.exec(name)?.[1] ?? []);
const names = (output: string) =>
  readOutput(output)
    .failures.map((failure) => failure.test)
    .sort();

function outcomeOf(command: string | Tool, output: string, result: Partial<ResultEvent> = {}) {
  const tool: Tool = typeof command === 'string' ? { kind: 'shell', command } : command;
  const shell = tool.kind === 'shell' ? shellTraits(tool.command) : undefined;
  return readOutcome(
    { type: 'call', id: '1', name: '', tool, shell },
    { type: 'result', id: '1', status: 'ok', output, ...result },
  );
}

describe.each(suites)('%s', (suite) => {
  const [red, green] = [recorded(`${suite}.fail`), recorded(`${suite}.pass`)];

  test('names the two failures and their reasons, with no exit code', () => {
    const { verdict, runner, failures, counts } = readOutput(red);
    expect(verdict).toBe('fail');
    expect(runner).toContain(suite.split('-')[0]);
    expect(failures).toHaveLength(2);
    expect(failures.find((one) => /adds.?prices/i.test(one.test ?? ''))?.reason).toMatch(/4|AssertionFailed/);
    expect(failures.find((one) => /discount/i.test(one.test ?? ''))?.reason).toMatch(/TEN|IllegalState/);
    if (runner !== 'go test') expect(counts).toEqual({ passed: 1, failed: 2, skipped: 1 });
  });

  test('gives those tests the same names when they pass', () => {
    const { verdict, failures, passed } = readOutput(green);
    expect([verdict, failures]).toEqual(['pass', []]);
    if (passed.length > 0 || suite.endsWith('verbose')) expect(passed).toEqual(expect.arrayContaining(names(red)));
  });

  test('reads CRLF alike', () => expect(readOutput(red.replaceAll('\n', '\r\n'))).toEqual(readOutput(red)));

  test('signs a slower run with moved lines alike', () => {
    const later = red
      .replace(/(\.(?:[cm]js|py|go|rs|java):)(\d+)/g, '$19$2')
      .replace(/(\d) ?(ms|s)\b/g, (time) => `1${time}`);
    expect(readOutput(later).signature).toBe(readOutput(red).signature);
  });

  test('never calls a cut failure a pass, or a cut pass a failure', () => {
    for (const [output, wrong] of [
      [red, 'pass'],
      [green, 'fail'],
    ]) {
      const lines = output.split('\n');
      for (let cut = 1; cut < lines.length; cut++) {
        expect(outcomeOf('npm test | tail', lines.slice(cut).join('\n'))?.verdict, `from ${cut}`).not.toBe(wrong);
        expect(outcomeOf('npm test | head', lines.slice(0, cut).join('\n'))?.verdict, `to ${cut}`).not.toBe(wrong);
      }
    }
  });

  test('sees the failure through tail -20', () => {
    expect(outcomeOf('npm test 2>&1 | tail -20', red.split('\n').slice(-21).join('\n'))?.verdict).toBe('fail');
  });
});

test.each([
  ['node-tap', 'node-spec'],
  ['vitest', 'vitest-verbose'],
  ['jest', 'jest-verbose'],
  ['mocha', 'mocha-dot'],
  ['pytest-quiet', 'pytest-verbose'],
  ['unittest', 'unittest-verbose'],
  ['go', 'go-verbose'],
  ['cargo', 'cargo-quiet'],
  ['cargo', 'nextest'],
  ['nextest', 'nextest-quiet'],
  ['rspec', 'rspec-documentation'],
  ['dotnet', 'dotnet-normal'],
  ['dotnet', 'dotnet-terminal'],
  ['vitest', 'vitest-turbo'],
  ['vitest', 'vitest-pnpm'],
  ['gradle', 'gradle-verbose'],
])('%s and %s agree on names', (one, other) =>
  expect(names(recorded(`${one}.fail`))).toEqual(names(recorded(`${other}.fail`))),
);

test.each([
  ['pytest', /FAILED/],
  ['go', /FAIL/],
  ['cargo', /FAILED/],
  ['vitest', /FAIL/],
  ['jest', /●/],
  ['unittest', /FAIL|ERROR/],
  ['maven', /ERROR/],
  ['gradle', /FAILED/],
  ['nextest', /FAIL \[/],
  ['rspec', /^rspec/],
  ['phpunit', /::/],
  ['dotnet', /Failed/],
  ['vitest-turbo', /FAIL/],
])('%s keeps its names through grep', (suite, pattern) => {
  const whole = recorded(`${suite}.fail`);
  expect(
    names(
      whole
        .split('\n')
        .filter((line) => pattern.test(line))
        .join('\n'),
    ),
  ).toEqual(names(whole));
});

test.each([
  ['tsc', 'cart.ts', 1, 'TS2322'],
  ['tsc-pretty', 'cart.ts', 1, 'TS2322'],
  ['gcc', 'cart.c', 2, 'undeclared'],
  ['rustc', 'cart.rs', 2, 'mismatched types'],
  ['go-build', './cart.go', 4, 'undefined: totl'],
  ['javac', 'Cart.java', 2, 'incompatible types'],
  ['python', '/app/cart.py', 3, "KeyError: 'apple'"],
  ['node', '/app/cart.cjs', 2, 'TypeError'],
  ['pytest-import', 'test_import.py', 1, 'ModuleNotFoundError'],
])('reads an error from %s', (name, path, line, reason) => {
  const { verdict, failures } = readOutput(recorded(`${name}.error`));
  expect([verdict, failures[0]]).toMatchObject(['fail', { path, line, reason: expect.stringContaining(reason) }]);
});

test.each([
  ['python a.py', '', 0, 'pass'],
  ['python a.py', 'total: 4', 0, 'unclear'],
  ['python a.py', '✗ total is wrong', 0, 'fail'],
  ['python a.py', 'Correctly raised error: empty\nErrors: 0', 0, 'unclear'],
  ['python a.py', 'something odd', 3, 'fail'],
  ['npm run build', 'retrying after error: busy', 0, 'pass'],
  ['rspec', 'RuntimeError: logged\n3 examples, 0 failures', 0, 'pass'],
  ['rspec', 'No examples found.\n0 examples, 0 failures', 0, 'unclear'],
  ['phpunit', 'OK (3 tests, 5 assertions)', 0, 'pass'],
  ['phpunit', 'There was 1 risky test:\n\n1) A::testB\nNo assertions\n\nTests: 1, Assertions: 0, Risky: 1.', 0, 'pass'],
  ['pytest', 'no tests ran in 0.01s', 0, 'unclear'],
  ['pytest', '4 passed in 0.1s\nFAIL Required test coverage of 90% not reached', 1, 'fail'],
  ['pytest | grep FAILED', '', 1, 'unclear'],
  ['pytest | grep passed; grep x y', '4 passed in 0.1s', 1, 'pass'],
  ['cat old.txt', 'TypeError: x', 0, 'unclear'],
])('%s printing %j with exit code %i: %s', (command, output, exitCode, verdict) => {
  expect(outcomeOf(command, output, { exitCode, status: exitCode ? 'failed' : 'ok' })?.verdict).toBe(verdict);
});

describe.each(['@shop/$:test', 'packages/$ test'])('under the prefix %s', (prefix) => {
  const under = (name: string, output: string) =>
    output.split('\n').map((line) => `${prefix.replace('$', name)}: ${line}`);

  test('two runners that print by turns are read as if apart', () => {
    fc.assert(
      fc.property(
        fc.constantFrom('jest', 'vitest', 'mocha', 'node-spec'),
        fc.infiniteStream(fc.boolean()),
        (suite, turns) => {
          const outputs = [recorded(`${suite}.fail`), recorded('pytest.fail')];
          const [cart, tax] = [under('cart', outputs[0]), under('tax', outputs[1])];
          const mixed = [cart.shift()];
          while (cart.length && tax.length) mixed.push((turns.next().value ? cart : tax).shift());
          const { failures, counts } = readOutput([...mixed, ...cart, ...tax].join('\n'));
          expect(readOutput(outputs.join('\n'))).toMatchObject({ failures, counts });
        },
      ),
    );
  });

  test('a task that failed to compile is not hidden by the passing tests of another', () => {
    const ending = prefix.includes(':')
      ? ' ERROR  run failed: command  exited (1)'
      : 'ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL';
    const lines = [...under('cart', recorded('vitest.pass')), ...under('tax', recorded('tsc.error')), ending];
    expect(outcomeOf('pnpm test | tail -40', lines.join('\n'))).toMatchObject({
      verdict: 'fail',
      failures: readOutput(recorded('tsc.error')).failures,
    });
  });
});

test('a label that only looks like a prefix stays', () => {
  expect(readOutput('Failed test: adds\nFailed test: ships').failures[0].reason).toBe('Failed test: adds');
});

test.each(['nextest', 'rspec', 'phpunit', 'dotnet', 'vitest-turbo', 'vitest-pnpm'])(
  'under %s, a value that comes closer is another failure',
  (suite) => {
    const red = recorded(`${suite}.fail`);
    const closer = red.replace(/(left:|got:|that|Actual: +|expected) 4/, '$1 3.5');
    expect(readOutput(closer).signature).not.toBe(readOutput(red).signature);
  },
);

test('a number that changes is a different failure', () => {
  expect(readOutput('Error: 3 files left', 1).signature).not.toBe(readOutput('Error: 2 files left', 1).signature);
});

test('a rejected edit keeps its reason', () => {
  const outcome = outcomeOf({ kind: 'edit', edits: [] }, '<tool_use_error>Not found.\nString: x</tool_use_error>', {
    status: 'rejected',
  });
  expect(outcome?.failures).toEqual([{ reason: 'Not found.' }]);
});

test('20 MB of output gives a small outcome that keeps the summary', () => {
  const lines = Array.from(
    { length: 400_000 },
    (_, i) => `test_cart.py::test_${i} ${i % 2 ? 'PASSED' : 'FAILED'}    [ 50%]      `,
  );
  const outcome = outcomeOf('pytest -v', `${lines.join('\n')}\n200000 failed, 200000 passed in 9s`);
  expect(outcome).toMatchObject({ verdict: 'fail', partial: true, counts: { failed: 200_000 } });
  expect(JSON.stringify(outcome).length).toBeLessThan(8000);
});

test('any mixture of real lines and noise is read without throwing', () => {
  const line = fc.oneof(
    fc.constantFrom(...files.flatMap((name) => recorded(name.slice(0, -4)).split('\n'))),
    fc.string({ unit: 'binary' }),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 60, size: 'max' }), (lines) => {
      const { verdict, signature, failures } = readOutput(lines.join('\n'));
      expect(signature !== '').toBe(verdict === 'fail');
      for (const { reason } of failures) expect(reason.length).toBeLessThanOrEqual(240);
    }),
  );
});
