import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip } from '../../src/base/text/plain.ts';
import { inUnits, quantitiesOf } from '../../src/engine/detectors/dead-weight/readings.ts';
import { story } from '../support/story.ts';
import { type Workshop, workshopTable } from '../support/workshop.ts';

type Tower = { command?: string; print?: (value: number) => string; change?: (s: Workshop, round: number) => unknown };

const grow = (path: string) => (s: Workshop, round: number) =>
  s.edit(path, `# end ${round}`, `if special_${round}(x):\n    x += 1\n# end ${round + 1}`);

/** Measures, then changes and measures again for each further value. */
function tower(session: Workshop, values: number[], options: Tower = {}) {
  const {
    command = 'python evaluate.py',
    print = (value) => `accuracy: ${value}`,
    change = grow('model.py'),
  } = options;
  for (const [round, value] of values.entries()) {
    if (round > 0) change(session, round);
    session.run(command, print(value));
  }
  return session;
}

const FLAT = [0.812, 0.815, 0.809, 0.813];

workshopTable('dead-weight', (start) => {
  const task = () => start('Improve the accuracy of the model');
  return {
    caught: {
      'three additions and a flat score': [
        tower(task(), FLAT),
        {
          variant: 'flat',
          onset: 3,
          message: expect.stringMatching(/6 lines over 3 .* accuracy 0.812, 0.815, 0.809, 0.813/),
        },
      ],
      'over several prompts': [
        tower(task(), FLAT, { change: (s, round) => grow('model.py')(s.prompt('Try something else'), round) }),
        { variant: 'flat' },
      ],
      'after an early gain': [tower(task(), [0.7, ...FLAT]), { onset: 5 }],
      'timings from a Go benchmark': [
        tower(start('Make the parser faster'), [5120, 5230, 5050, 5160], {
          command: 'go test -bench . ./parse',
          print: (value) => `BenchmarkParse-8  20000  ${value} ns/op\nPASS\nok  parse  1.2s`,
          change: grow('parse/parse.go'),
        }),
        { variant: 'flat' },
      ],
      'a flat time whose unit changes': [
        tower(task(), [0, 1, 2, 3], {
          command: 'node bench.js',
          print: (at) => `time: ${['1.01 s', '995 ms'][at % 2]}`,
        }),
        { message: expect.stringContaining('time 1.01, 0.995, 1.01, 0.995') },
      ],
      'a bare number': [tower(task(), [41, 41, 41, 41], { command: 'node bench.js', print: String }), {}],
      'the end of a long training log': [
        tower(task(), FLAT, {
          command: 'python train.py',
          print: (value) => clip(`${'step 1 of 9\n'.repeat(2000)}val_loss=${value}`, 4000),
          change: grow('train.py'),
        }),
        {},
      ],
      'within the noise that a rerun showed': [
        tower(task().run('python evaluate.py', 'accuracy: 0.66'), [0.6, 0.65, 0.58, 0.64]),
        {},
      ],
      'whole files rewritten': [
        tower(task(), [0.811, ...FLAT], { change: (s, round) => s.write('model.py', 'x += 1\n'.repeat(10 * round)) }),
        {},
      ],
    },
    innocent: {
      'a score that climbs': tower(task(), [0.7, 0.74, 0.79, 0.85]),
      'a score that climbs slowly': tower(task(), [0.8, 0.803, 0.806, 0.81, 0.813]),
      'small steps near a perfect score': tower(task(), [0.98, 0.979, 0.99, 0.996]),
      'the same number in ever smaller units': tower(task(), [0, 1, 2, 3], {
        print: (at) => `latency: 1.2 ${['s', 'ms', 'µs', 'ns'][at]}`,
      }),
      'seconds that fall after the same minute': tower(task(), [50, 35, 20, 5], {
        print: (value) => `latency: 1m${value}s`,
      }),
      'spaced thousands that climb': tower(task(), [100, 400, 700, 990], {
        print: (value) => `throughput: 2 ${value} ops/s`,
      }),
      'only two changes': tower(task(), FLAT.slice(0, 3)),
      'tuning a constant': tower(task(), FLAT, { change: (s) => s.fix('model.py') }),
      'each idea is taken back': tower(task(), [...FLAT, ...FLAT], {
        change: (s, round) =>
          round % 2 ? s.edit('model.py', 'a', `a\nb${round}`) : s.edit('model.py', `a\nb${round - 1}`, 'a'),
      }),
      'writing tests': tower(task(), FLAT, { change: grow('test_model.py') }),
      'writing the benchmark': tower(task(), FLAT, { change: grow('evaluate.py') }),
      'a feature, with the benchmark as a guard': tower(start('Add CSV export without hurting accuracy'), FLAT),
      'a refactoring': tower(start('Refactor the model into smaller functions'), FLAT),
      'a perfect score that stays so': tower(task(), [1, 1, 1, 1]),
      'the time falls while the accuracy holds': tower(task(), [9, 7, 5, 3], {
        print: (value) => `accuracy: 0.8\ntime: ${value}s`,
      }),
      'a script that prints how long it took': tower(task(), [2.1, 2.11, 2.09, 2.1], {
        command: 'node generate.js',
        print: (value) => `Done. Elapsed: ${value}s`,
      }),
      'tests that pass': task().times(5, (s, round) => grow('model.py')(s, round).pytest()),
      'reading a log of old scores': tower(task(), FLAT, { command: 'cat results.log' }),
      'reruns with no change': tower(task(), FLAT, { change: () => {} }),
    },
  };
});

test('the finding closes when the metric moves, or the agent prunes', async () => {
  const flat = () =>
    story('Improve the score').times(4, (s, round) =>
      s.edit('a.py', `${round}`, `x\n${round + 1}`).run('./score', 'score 50'),
    );
  const states = async (session: ReturnType<typeof flat>) =>
    (await session.findings()).filter(({ detector }) => detector === 'dead-weight').map(({ state }) => state);
  expect(await states(flat())).toEqual(['open']);
  expect(await states(flat().edit('a.py', '4', 'y\n5').run('./score', 'score 70'))).toEqual(['closed']);
  expect(await states(flat().run('stopdigging prune --metric ./score --higher'))).toEqual(['closed']);
});

test('any output gives finite readings or none', () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom('score: ', 'time=', '1,', '9e99', '.5', ' ms', '\n', '-'));
  fc.assert(
    fc.property(fc.array(piece), fc.boolean(), (pieces, isBenchmark) =>
      Object.values(inUnits(quantitiesOf(pieces.join(''), isBenchmark) ?? {}, {})).every(Number.isFinite),
    ),
  );
});
