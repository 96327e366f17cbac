import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PURPOSE_GAP, STAGE_GAP } from '../../src/remedies/map/render.ts';
import { scriptedJudge } from '../support/judge.ts';
import { sandbox } from '../support/sandbox.ts';
import { alarms, change, draft, largeProject, MAP, mapped, SOLVER, WITH_ANNEAL } from './support.ts';

test('without a judge, the draft has marked gaps and a prompt to fill them, and undo takes it back', async () => {
  const box = sandbox({ 'solve.py': SOLVER });
  const { code, stdout } = await box.cli(['map', 'draft']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/4 stages[\s\S]*5 gaps[\s\S]*Fill each gap/)]);
  expect(box.read(MAP)).toContain(`# Algorithm map\n\n${PURPOSE_GAP}\n\n\`\`\`mermaid\nflowchart TD`);
  expect(box.read(MAP)).toContain(`## 2. load

${STAGE_GAP}

- In: \`path: str\`
- Out: \`list\`
- Its comment: Reads one city from each line.
- Code: \`solve.py#load\`
- Helpers: \`solve.py#parse\`
`);
  expect(box.read(MAP)).toMatch(/s2 -->\|cities\| s3\n {2}s3 -->\|tour\| s4/);
  expect((await box.cli(['map', 'draft'])).stdout).toContain('is up to date');
  await box.cli(['undo', '--yes']);
  expect(box.exists(MAP)).toBe(false);
});

test('--entry is relative to the current folder, and is remembered', async () => {
  const box = sandbox({ 'a/solve.py': SOLVER, 'main.py': SOLVER });
  await box.cli(['map', 'draft', '--entry', 'solve.py'], { cwd: join(box.root, 'a') });
  expect(await draft(box)).toMatchObject({ entries: ['a/solve.py'], outcome: 'unchanged' });
});

test('a project without git is mapped, and its manifest gives the purpose', async () => {
  const box = sandbox(
    { 'solve.py': SOLVER, 'pyproject.toml': 'description = "Finds a short tour"' },
    { repository: false },
  );
  expect((await draft(box)).map.purpose).toBe('Finds a short tour.');
  expect(await box.cli(['map', 'review'])).toMatchObject({ code: 0, stdout: expect.not.stringContaining('Growth') });
});

test('drafting again keeps every line that people wrote, and lists the new function', async () => {
  const box = await mapped();
  change(box, MAP, PURPOSE_GAP, 'Finds a short tour.');
  change(box, MAP, `improve\n\n${STAGE_GAP}`, 'Untangle\n\nPulls the string *tight*.\n\n> Tried: 3-opt.');
  change(box, MAP, '- In: `cities: list`, `rounds: int`', '- In: the cities, in any order');
  change(box, MAP, 'flowchart TD', 'flowchart LR');
  change(box, MAP, '<!-- as drafted', '## Known weaknesses\n\nIt is slow.\n\n<!-- as drafted');
  const written = box.read(MAP).split('<!-- as drafted')[0];
  box.write({ 'solve.py': WITH_ANNEAL.replace('rounds: int', 'passes: int') });
  await draft(box);
  expect(box.read(MAP).split('<!-- as drafted')[0]).toBe(
    written.replace('#improve`\n', '#improve`\n- Helpers: `solve.py#anneal`\n'),
  );
});

test('a new step gets a stage in its place, and untouched lines follow the code', async () => {
  const box = await mapped();
  change(box, 'solve.py', '    report(tour)', '    short = trim(tour)\n    report(short)');
  change(box, 'solve.py', 'def main', 'def trim(tour):\n    return tour\n\n\ndef main');
  change(box, 'solve.py', 'rounds: int', 'passes: int');
  await draft(box);
  expect(box.read(MAP)).toMatch(/s4 -->\|short\| s5[\s\S]*passes: int[\s\S]*## 4\. trim[\s\S]*## 5\. report/);
});

test("a removed step's stage goes, unless somebody wrote in it", async () => {
  const box = await mapped();
  change(box, MAP, `report\n\n${STAGE_GAP}`, 'report\n\nThe town crier, `solve.py#report`.');
  box.write({ 'solve.py': SOLVER.replace(/def improve[\s\S]*def main/, 'def main') });
  const { stdout } = await box.cli(['map', 'draft']);
  expect(box.read(MAP)).not.toContain('improve');
  expect(box.read(MAP)).toContain('The town crier, `solve.py#report`.');
  expect(stdout).toMatch(/yours to mend[\s\S]*solve.py#report/);
});

test('a function that moves keeps its stage and its words', async () => {
  const box = await mapped();
  change(box, MAP, `report\n\n${STAGE_GAP}`, 'report\n\nThe town crier.');
  const report = 'def report(tour):\n    print(tour)\n';
  box.write({ 'out.py': report, 'solve.py': `from out import report\n${SOLVER.replace(report, '')}` });
  await draft(box);
  expect(box.read(MAP)).toMatch(/The town crier\.\n\n(?:- .*\n){2}- Code: `out.py#report`/);
  expect(await alarms(box)).toEqual([]);
});

test('a map written by hand keeps its text, its line ends and its byte order mark', async () => {
  const box = sandbox({ 'solve.py': SOLVER, [MAP]: '\ufeff# Ours\r\n\r\nA tour of cities.\r\n' });
  await draft(box);
  expect(box.read(MAP)).toMatch(/^\ufeff<!-- stopdigging map .*\r\n# Ours\r\n\r\nA tour of cities\.\r\n/);
  expect(box.read(MAP)).not.toMatch(/[^\r]\n/);
  expect(await draft(box)).toMatchObject({ outcome: 'unchanged' });
});

test('a large project is covered by file, so only a new file is drift', async () => {
  const box = await mapped(largeProject());
  expect(box.read(MAP)).toMatch(
    /s5\["planlast0"]\n {2}s6\["solvefirst0"][\s\S]*s5 -->\|data\| s6[\s\S]*Covers: `src\/solve\/first.js`/,
  );
  const use = (path: string, name: string) => {
    box.write({ [`src/${path}`]: `export function ${name}() {}` });
    change(box, 'src/main.js', /^/, `import { ${name} } from './${path}';\n${name}();\n`);
  };
  change(box, 'src/solve/last.js', 'return String(data);\n}', 'return more(data);\n}\nfunction more() {}');
  expect(await alarms(box)).toEqual([]);
  use('cache/keep.js', 'keep');
  expect(await alarms(box)).toEqual(['unexplained src/cache/keep.js#keep']);
  await draft(box);
  expect(await alarms(box)).toEqual([]);
  expect(await draft(box)).toMatchObject({ outcome: 'unchanged' });
});

test('a judge fills only the gaps, sees no secret, and its answer stays text', async () => {
  const key = `ghp_${'a1B2'.repeat(9)}`;
  const box = await mapped({ 'solve.py': SOLVER.replace('print(tour)', `print(tour, "${key}")`) });
  change(box, MAP, `load\n\n${STAGE_GAP}`, 'load\n\nMy words.');
  const judge = await scriptedJudge(
    'Finds a short tour.',
    '## A sieve.\n<img src=x> ![a](http://example.com) `gone.py#f`',
  );
  box.configure({ judge: judge.settings });
  await box.cli(['map', 'draft', '--no-judge']);
  expect(judge.requests).toEqual([]);
  expect(await box.cli(['map', 'draft'])).toMatchObject({ code: 0, stdout: expect.not.stringContaining('gap') });
  expect(judge.requests).toHaveLength(4);
  expect(judge.sent()).toMatch(/metaphor[\s\S]*def report/);
  expect(JSON.stringify(judge.requests)).not.toContain(key);
  expect(box.read(MAP)).toMatch(/Finds a short tour\.[\s\S]*\nA sieve\. &lt;img[\s\S]*My words\./);
  expect(box.read(MAP)).not.toContain('example.com');
  expect(await alarms(box)).toEqual([]);
});

test.each([
  ['refuses', (_path, _body, response) => response.writeHead(401).end('{}')],
  ['answers off the point', '{"digging": false}'],
] as [string, Parameters<typeof scriptedJudge>[0]][])('a judge that %s leaves the gaps', async (_, answer) => {
  const box = sandbox({ 'solve.py': SOLVER });
  box.configure({ judge: (await scriptedJudge(answer)).settings });
  expect(await box.cli(['map', 'draft'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('5 gaps'),
    stderr: expect.stringContaining('stopdigging doctor'),
  });
});

test('what people write while the judge thinks is not overwritten', async () => {
  const box = await mapped();
  const judge = await scriptedJudge(() => {
    box.write({ [MAP]: 'Mine.\n' });
    return 'A sieve.';
  });
  box.configure({ judge: judge.settings });
  expect((await box.cli(['map', 'draft'])).code).toBe(2);
  expect(box.read(MAP)).toBe('Mine.\n');
});

test.each([
  ['no code', { 'notes.txt': 'hello' }, [], /No .* program/],
  ['an entry that is missing', { 'solve.py': SOLVER }, ['--entry', 'gone.py'], /gone.py is not/],
  ['an entry in another language', { 'a.rb': 'puts 1' }, ['--entry', 'a.rb'], /a.rb is not/],
  ['an entry outside', { '../out.py': SOLVER }, ['--entry', '../out.py'], /out.py is not/],
  ['a binary entry', { 'a.py': '\0\x01' }, ['--entry', 'a.py'], /can be read/],
])('%s is an error that names the next command', async (_, files, args, cause) => {
  const box = sandbox(files);
  const { code, stderr } = await box.cli(['map', 'draft', ...args]);
  expect([code, stderr, box.exists(MAP)]).toEqual([2, expect.stringMatching(cause), false]);
  expect(stderr).toContain('--entry FILE');
});

test('a map in another encoding, or behind a link, is left alone', async () => {
  const box = sandbox({ 'solve.py': SOLVER, [MAP]: Buffer.from('caf\xe9', 'latin1'), '../other.md': 'Other.' });
  expect((await box.cli(['map', 'draft'])).code).toBe(2);
  expect(box.git('status', '--short')).toBe('');
  box.write({ [MAP]: null });
  symlinkSync(join(box.dir, 'other.md'), join(box.root, MAP));
  expect((await box.cli(['map', 'draft'])).code).toBe(2);
  expect(box.read('../other.md')).toBe('Other.');
});

test('a command that a decorator registers is followed like a main', async () => {
  const box = sandbox({
    'solve.py': SOLVER.replace('def main', '@app.command()\ndef main').replace('    main()', '    app()'),
  });
  expect((await draft(box)).map.stages.map(({ title }) => title)).toEqual(['main', 'load', 'improve', 'report']);
});
