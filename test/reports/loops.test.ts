import { expect, test } from 'vitest';
import { repeatLoopHandling } from '../../src/engine/detectors/repeat-loop.ts';
import { liveAndSaved, RED, verdicts } from '../support/workshop.ts';

// Loops that users of other agents reported, and healthy work that those agents' detectors stopped.
liveAndSaved((start) => {
  test('one line goes in and out (gemini-cli#2666)', async () => {
    const session = start().times(2, (s, i) => {
      s.edit('a.py', 'x', 'x\nimport y').run('git log', `noise ${i}`).pytest({ test_total: 'ImportError' });
      s.edit('a.py', 'x\nimport y', 'x').run('ls -l', `noise ${i}`).pytest(RED);
    });
    expect(await session.findings()).toMatchObject([
      {
        detector: 'oscillation',
        evidence: [
          'Step 4: changed a.py: test_cart.py::test_total: ImportError',
          'Step 7: changed a.py: test_cart.py::test_total: assert 4 == 3',
          'Step 10: files as at step 4: test_cart.py::test_total: ImportError',
          'Step 13: files as at step 7: test_cart.py::test_total: assert 4 == 3',
        ],
      },
    ]);
  });

  test('two calls alternate, and draw one nudge (opencode#47759)', async () => {
    const session = start().times(5, (s) => s.read('a.py', 'a').run('grep total b.py', 'b'));
    expect(await verdicts(session)).toEqual(['repeat-loop warn open']);
  });

  test('repeats are spread over messages (opencode#25254)', async () => {
    const session = start().times(5, (s, i) => s.say(`Let me look again, ${i}.`).read('a.py', 'a'));
    expect(await verdicts(session)).toEqual(['repeat-loop warn open']);
  });

  test('everything is reread after each compaction (codex#35226)', async () => {
    const session = start().times(7, (s) => s.read('a.py', 'a').read('b.py', 'b').add({ type: 'compaction' }));
    const [found, ...others] = await session.findings();
    expect(others).toEqual([]);
    expect(found).toMatchObject({ detector: 'repeat-loop', variant: 'after-compaction', severity: 'stop' });
    expect(found.evidence.join()).toMatch(/a\.py.*b\.py/);
  });

  test('slightly different edits are all rejected (cline#2126)', async () => {
    const result = { status: 'rejected' as const, output: 'String to replace not found in file.' };
    const session = start().times(5, (s, i) => s.edit('a.py', `total${' '.repeat(i)}`, 'sum', result));
    expect(await session.findings()).toMatchObject([{ variant: 'rejected-edits', path: 'a.py' }]);
    expect(repeatLoopHandling.variants?.['rejected-edits']?.advice).toMatch(/^Read the file again/);
  });

  test('the same files are reviewed for ever, at a cost (Cursor forum, 151035)', async () => {
    const session = start().times(5, (s) => {
      s.times(10, (_, file) => s.read(`${file}.py`, 'x').add({ type: 'usage', input: 0, output: 100, cached: 900 }));
    });
    expect(await session.findings()).toMatchObject([{ detector: 'repeat-loop', spent: { calls: 50, tokens: 50_000 } }]);
  });

  test('six files are moved (gemini-cli#5873)', async () => {
    const session = start('Move the helpers to lib').times(6, (s, i) => {
      s.call({ kind: 'search', query: `helper${i}` });
      s.leaving({ [`lib/${i}.py`]: '' })
        .run(`git mv ${i}.py lib/`)
        .fix();
    });
    expect(await verdicts(session)).toEqual([]);
  });

  test('build errors fall 5, 4, 3, 1, 0 (gemini-cli#11002)', async () => {
    const session = start();
    for (const errors of [5, 4, 3, 1, 0]) {
      const output = Array.from({ length: errors }, (_, i) => `a.ts(${i + 1},1): error TS2304: Cannot find name 'x'.`);
      session.fix().run('npm run build', output.join('\n'), errors && 2);
    }
    expect(await verdicts(session)).toEqual([]);
  });

  test('a file is read at ten rising offsets (gemini-cli#7950)', async () => {
    expect(await verdicts(start().times(10, (s, i) => s.read('data.csv', '0,0,0', `${i * 100}+100`)))).toEqual([]);
  });
});
