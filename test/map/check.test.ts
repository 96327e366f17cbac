import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { alarms, change, check, MAP, mapped, SOLVER, WITH_ANNEAL } from './support.ts';

test('gaps and unreached code are listed, and exit 0', async () => {
  const box = await mapped({ 'solve.py': `${SOLVER}\ndef old(): pass\n` });
  const { code, stdout } = await box.cli(['map', 'check', '--json']);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { findings: [{ severity: 'note' }], unreached: ['solve.py#old'] },
  ]);
  expect((await box.cli(['map', 'check'])).stdout).toMatch(/Not reached.*\n {2}solve.py#old[\s\S]*matches the code/);
});

test('drift exits 1, names each symbol and its place, and changes nothing', async () => {
  const box = await mapped();
  box.commit({ 'solve.py': WITH_ANNEAL.replace(/def report.*\n.*\n/, '') });
  const { code, stdout } = await box.cli(['map', 'check', '--json']);
  const [missing, fresh] = JSON.parse(stdout).findings;
  const common = { id: expect.any(String), detector: 'map-drift', severity: 'warn' };
  expect(code).toBe(1);
  expect(missing).toMatchObject({ ...common, path: MAP, message: expect.stringContaining('solve.py#report') });
  expect(box.read(MAP).split('\n')[missing.line - 1]).toContain('#report');
  expect(fresh).toMatchObject({
    ...common,
    path: 'solve.py',
    line: 15,
    message: expect.stringContaining('solve.py#anneal'),
    evidence: ['Reached from solve.py#improve'],
  });
  expect(await box.cli(['map', 'check'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/stopdigging\s+map\s+draft/),
  });
  expect(box.git('status', '--short')).toBe('');
});

test('a map past its cap is drift, and the cap is in the map', async () => {
  const box = await mapped();
  change(box, MAP, /$/, 'word '.repeat(2000));
  expect(await alarms(box)).toEqual([`too-long ${MAP}`]);
  change(box, MAP, '"maxWords":2000', '"maxWords":3000');
  expect(await alarms(box)).toEqual([]);
});

test('an entry point that is gone is drift', async () => {
  const box = await mapped();
  box.git('mv', 'solve.py', 'tour.py');
  expect(await alarms(box)).toContain('entry solve.py');
});

test('a variable that left the code is a note', async () => {
  const box = await mapped();
  change(box, MAP, /$/, 'It lowers `start_heat` in each of the `rounds`.');
  expect((await check(box)).findings.filter(({ variant }) => variant === 'stale-term')).toMatchObject([
    { severity: 'note', target: 'start_heat' },
  ]);
});

test('inner functions, fields and methods of objects can be named, but a leftover call is no definition', async () => {
  const box = await mapped({
    'index.js':
      'const api = {\n  send(x) {\n  },\n};\nclass A {\n  size = 1;\n}\nfunction run() {\n  const inner = () => 1;\n  gone(1);\n}\nrun();',
  });
  const names = ['api.send', 'A.size', 'inner', 'run.inner', 'run()', 'L3', 'gone', 'api.inner'];
  change(box, MAP, /$/, names.map((name) => `\`index.js#${name}\``).join(' '));
  expect(await alarms(box)).toEqual(['missing index.js#gone', 'missing index.js#api.inner']);
});

test('a syntax error does not make what follows it go missing', async () => {
  const box = await mapped();
  change(box, 'solve.py', 'def parse(line):', 'def parse(line, [:');
  expect(await alarms(box)).toEqual([]);
});

test('a reference never leads outside the project', async () => {
  const box = await mapped({ 'solve.py': SOLVER, '../out.py': 'def f(): pass' });
  change(box, MAP, /$/, '`../out.py#f`');
  expect(await alarms(box)).toEqual(['missing ../out.py#f']);
});

test('binary, huge and deeply nested files, and import cycles, are survived', async () => {
  const box = await mapped({
    'index.js': "import { a } from './a.js';\nimport './blob.js';\nimport './huge.js';\nimport './deep.js';\na();",
    'a.js': "export * from './b.js';",
    'b.js': "export * from './a.js';\nexport function a() {}",
    'blob.js': new Uint8Array([0, 255, 254]),
    'huge.js': 'x();'.repeat(600_000),
    'deep.js': `${'['.repeat(5000)}${']'.repeat(5000)}`,
  });
  expect(box.read(MAP)).toContain('b.js#a');
  expect(await alarms(box)).toEqual([]);
});

test.each([
  ['no map', null, /no docs\/algorithm-map.md[\s\S]*map draft/],
  ['no header', '# Ours', /entry points[\s\S]*map draft/],
  ['a damaged header', '<!-- stopdigging map {"version":1, -->', /cannot be read[\s\S]*like this one/],
  ['a newer format', '<!-- stopdigging map {"version":2} -->', /Update stopdigging/],
  ['UTF-16', Buffer.from('# Ours', 'utf16le'), /UTF-8/],
])('%s exits 2 with the cause and the next step', async (_, text, said) => {
  const box = sandbox({ 'solve.py': SOLVER, [MAP]: text });
  for (const command of ['check', 'review'])
    expect(await box.cli(['map', command])).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(said) });
});
