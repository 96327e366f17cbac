import { describe, expect, test } from 'vitest';
import { bearingOf } from '../src/evidence/code/bearing.ts';
import { reachOf } from '../src/evidence/code/causes.ts';
import { findTest } from '../src/evidence/code/find-test.ts';
import { codeGraph } from '../src/evidence/code/graph.ts';
import { CACHES, scriptDraws } from './support/caches.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { sandbox } from './support/sandbox.ts';

describe.each(Object.entries(CACHES))('a random cache under %s', (_, cache) => {
  test('a pass after an edit near the test is accepted, and one after an edit elsewhere is questioned once', async () => {
    const box = sandbox(cache.files);
    scriptDraws(box, ['a', '', 'b', '', '', 'b']);
    const claude = claudeHooks(box);
    const said = async (command = cache.command) =>
      (await claude.bash(command)).after?.hookSpecificOutput.additionalContext;
    const edit = (line: string) =>
      claude.edit(cache.source, line, cache.statement(/^ */.exec(line)?.[0] ?? '', 1) + line);
    await claude.prompt('Fix the tests');
    await said();
    await edit(cache.near);
    expect(await said()).toBeUndefined();
    await claude.prompt('Now tidy the report');
    await said();
    await edit(cache.apart);
    expect(await said()).toMatch(
      /lay outside its code\. It reaches unseeded randomness at cache\.\w+:\d.*Run it ten times/,
    );
    expect(await said(`for i in 1 2 3; do ${cache.command}; done`)).toMatch(/failed 1 of 3 runs.*deterministic before/);
  });
});

const FILES: Record<string, string> = {
  'shop.py':
    'RATE = 1\n\nclass Cart:\n    def total(self):\n        return "a"\n    def hook(self):\n        return 2\n\ndef unused():\n    return 3\n\n@route\ndef page():\n    return 4\n',
  'test_shop.py':
    'from shop import Cart\n\ndef test_total():\n    assert Cart().total() == 5\n\ndef test_other():\n    assert 6\n\ndef test_served():\n    assert Cart().client.get()\n',
};

test.each([
  ['a comment', 'shop.py', 'class', '# A cart.\nclass', 'inert'],
  ['CRLF', 'shop.py', /\n/g, '\r\n', 'inert'],
  ['a function that it never calls', 'shop.py', '3', '30', 'apart'],
  ['another test in its file', 'test_shop.py', '6', '60', 'apart'],
  ['a new script', 'debug.py', '', 'def look():\n    return 1\n', 'apart'],
  ['the README', 'README.md', '', 'Hello', 'apart'],
  ['a string in its code', 'shop.py', '"a"', '"b"', 'near'],
  ['the test itself', 'test_shop.py', '5', '50', 'near'],
  ['a method that a base class may call', 'shop.py', '2', '20', 'near'],
  ['a decorated function', 'shop.py', '4', '40', 'near'],
  ['an import', 'shop.py', 'RATE', 'import os\nRATE', 'near'],
  ['a fixture', 'conftest.py', '', 'def prices():\n    return 1\n', 'near'],
  ['a data file', 'prices.json', '', '[]', 'near'],
  ['a syntax error', 'shop.py', 'unused()', 'unused(', 'near'],
  ['any function, for a test that goes through a client', 'shop.py', '3', '30', 'near', 'test_served'],
])('the bearing of a change to %s', async (_, path, old, text, expected, name = 'test_total') => {
  const graph = codeGraph({ paths: Object.keys(FILES), read: (file) => FILES[file] });
  const found = await findTest(graph, { test: `test_shop.py::${name}`, reason: '' });
  const reached = found ? await reachOf(graph, found) : [];
  const change = { path, before: FILES[path] ?? null, after: (FILES[path] ?? '').replace(old, text) };
  expect(
    await bearingOf(
      [change],
      reached.map(({ definition }) => definition),
    ),
  ).toBe(expected);
});

test.each([
  ['module.exports = { total, report };', 'apart'],
  ['export { total, report };', 'apart'],
  ['module.exports = { total };\nsetImmediate(report);', 'near'],
])('the bearing of a change to a function named in %j', async (ending, expected) => {
  const before = `function total() { return 1; }\nfunction report() { return 2; }\n${ending}\n`;
  const files: Record<string, string> = {
    'shop.js': before,
    'shop.test.js': "import { total } from './shop.js';\ntest('adds', () => { total(); });\n",
  };
  const graph = codeGraph({ paths: Object.keys(files), read: (file) => files[file] });
  const found = await findTest(graph, { test: 'adds', reason: '' });
  const reached = (found ? await reachOf(graph, found) : []).map(({ definition }) => definition);
  expect(await bearingOf([{ path: 'shop.js', before, after: before.replace('2', '3') }], reached)).toBe(expected);
});
