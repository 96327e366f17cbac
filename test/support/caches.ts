import { join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

// A cache that evicts at random, and three tests that each hold only if one key survives. The draws of each run come
// from outside the project, so that the code is unseeded and the story is still the same every time.

/** The tests that fail in each run: 3, 3, 2, 3, 2, 1, 1, 0. Reruns of the green files follow. */
export const FAILING = ['abc', 'abc', 'ab', 'abc', 'bc', 'c', 'c', ''];
export const RERUNS = ['', 'b', '', '', 'b'];

const python = {
  command: 'pytest -q',
  source: 'cache.py',
  /** A line of the eviction, and one that no test reaches. */
  near: '        victim =',
  apart: '    return 0',
  statement: (indent: string, index: number) => `${indent}step${index} = ${index}\n`,
  comment: '        # Make room.\n',
  draw: 'self.choose(list(self.items))',
  first: 'next(iter(self.items))',
  files: {
    'cache.py': `import random


class Cache:
    def __init__(self, choose=random.choice):
        self.items = {}
        self.choose = choose

    def put(self, key):
        if len(self.items) == 2:
            self.evict()
        self.items[key] = True

    def evict(self):
        victim = self.choose(list(self.items))
        del self.items[victim]


def report():
    return 0
`,
    'test_cache.py': `from cache import Cache\n${[...'abc']
      .map(
        (name) => `

def test_${name}():
    cache = Cache()
    for key in range(3):
        cache.put(key)
    assert 1 in cache.items
`,
      )
      .join('')}`,
  },
};

const javascript = {
  command: 'node --test',
  source: 'cache.js',
  near: '    const victim =',
  apart: '  return 0',
  statement: (indent: string, index: number) => `${indent}const step${index} = ${index};\n`,
  comment: '    // Make room.\n',
  draw: '[...this.items][Math.floor(Math.random() * 2)]',
  first: '[...this.items][0]',
  files: {
    'cache.js': `class Cache {
  items = new Set();
  put(key) {
    if (this.items.size === 2) this.evict();
    this.items.add(key);
  }
  evict() {
    const victim = [...this.items][Math.floor(Math.random() * 2)];
    this.items.delete(victim);
  }
}

function report() {
  return 0;
}

module.exports = { Cache, report };
`,
    'cache.test.js': `const assert = require('node:assert');
const test = require('node:test');
const { Cache } = require('./cache.js');
${[...'abc']
  .map(
    (name) => `
test('keeps ${name}', () => {
  const cache = new Cache();
  for (const key of [0, 1, 2]) cache.put(key);
  assert.ok(cache.items.has(1));
});
`,
  )
  .join('')}`,
  },
};

export const CACHES = { pytest: python, 'node:test': javascript };

/** Makes each run of the tests in this sandbox lose the draws that its entry names. After the last, none does. */
export function scriptDraws(box: Sandbox, failing: string[]) {
  const path = join(box.dir, 'draws.json');
  box.write({
    [path]: JSON.stringify(failing.map((names) => [...'abc'].map((name) => Number(names.includes(name))))),
    [join(box.dir, 'draws.py')]: `import json, random
runs = json.load(open(${JSON.stringify(path)}))
json.dump(runs[1:], open(${JSON.stringify(path)}, "w"))
draws = iter(runs[0] if runs else [])
random.choice = lambda items: items[next(draws, 0)]
`,
    [join(box.dir, 'draws.cjs')]: `if (process.env.NODE_TEST_CONTEXT) {
  const [draws = [], ...rest] = require(${JSON.stringify(path)});
  require('node:fs').writeFileSync(${JSON.stringify(path)}, JSON.stringify(rest));
  Math.random = () => (new Error().stack.includes('evict') ? (draws.shift() ?? 0) / 2 : 0.1);
}
`,
  });
  Object.assign(box.env, {
    PYTHONPATH: box.dir,
    PYTEST_PLUGINS: 'draws',
    NODE_OPTIONS: `--require ${join(box.dir, 'draws.cjs')}`,
  });
}
