/** A Monte Carlo test that fails on every other run. The seed is a count of runs, kept outside the project. */
export const MONTE_CARLO = {
  pytest: {
    command: 'python3 -m pytest -q',
    path: 'test_pi.py',
    files: {
      '.gitignore': '__pycache__/\n.pytest_cache/\n',
      'pi.py': `import os, random

def estimate(samples):
    with open(os.path.join(os.environ["TMPDIR"], "runs"), "a+") as runs:
        runs.write("x")
        random.seed(8 if runs.tell() % 2 else 1)
    hits = sum(random.random() ** 2 + random.random() ** 2 < 1 for _ in range(samples))
    return 4 * hits / samples
`,
      'test_pi.py':
        'import math\nfrom pi import estimate\n\n\ndef test_estimates_pi():\n    assert abs(estimate(1000) - math.pi) < 0.04\n',
    },
  },
  vitest: {
    command: 'node_modules/.bin/vitest run',
    path: 'pi.test.js',
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': '{"type": "module"}\n',
      'pi.js': `import { appendFileSync, statSync } from 'node:fs';

export function estimate(samples) {
  const runs = process.env.HOME + '/runs';
  appendFileSync(runs, 'x');
  let seed = statSync(runs).size % 2 ? 4 : 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  let hits = 0;
  for (let n = 0; n < samples; n++) if (random() ** 2 + random() ** 2 < 1) hits++;
  return (4 * hits) / samples;
}
`,
      'pi.test.js': `import { expect, test } from 'vitest';
import { estimate } from './pi.js';

test('estimates pi', () => {
  expect(Math.abs(estimate(1000) - Math.PI)).toBeLessThan(0.04);
});
`,
    },
  },
};
