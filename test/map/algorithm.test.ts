import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PURPOSE_GAP, STAGE_GAP } from '../../src/remedies/map/render.ts';
import { scriptedJudge } from '../support/judge.ts';
import { type Files, sandbox } from '../support/sandbox.ts';
import { alarms, change, check, draft, LIBRARY, largeProject, MAP, mapped, SOLVER, WITH_ANNEAL } from './support.ts';

const titles = async (files: Files, ...entries: string[]) =>
  (await draft(sandbox(files), ...entries)).map.stages.map(({ title }) => title);

const STORE = {
  'go.mod': 'module example.com/store\n',
  'tx.go': `package store
import "os"
type Tx struct {
	root Bucket
	file *os.File
	strict bool
}
func (tx *Tx) Commit() error {
	defer tx.unlock()
	if err := tx.root.spill(); err != nil {
		tx.rollback()
		return err
	}
	sz := tx.size()
	tx.grow(sz)
	if tx.strict {
		tx.verify()
	}
	return tx.file.Sync()
}
func (tx *Tx) verify() {}
func (tx *Tx) grow(sz int) {}
func (tx *Tx) size() int { return 1 }
func (tx *Tx) rollback() {}
func (tx *Tx) unlock() {}
func (tx *Tx) Sync() {}
func (tx *Tx) forgotten() {}`,
  'bucket.go': `package store
type node struct{}
func (n *node) spill() error { return nil }
type Bucket struct {
	top *node
}
func (b *Bucket) spill() error { return b.top.spill() }
func init() { setUp() }
func setUp() {}`,
};

test('one algorithm has its steps in the order in which they run, with clean-up and failure last', async () => {
  const box = sandbox(STORE);
  const { code, stdout } = await box.cli(['map', 'draft', '--entry', 'tx.go#Tx.Commit']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('for 8 functions, from tx.go#Tx.Commit')]);
  const text = box.read(MAP);
  expect(text.match(/(?<=^## \d\. ).*/gm)).toEqual([
    'Tx.Commit',
    'Bucket.spill',
    'Tx.size',
    'Tx.grow',
    'Tx.verify',
    'Tx.unlock',
    'Tx.rollback',
  ]);
  expect(text.match(/(?<=^- Runs: ).*/gm)).toEqual(['only if `tx.strict`', 'on the way out', 'after a failure']);
  expect(text).toContain('- Code: `bucket.go#Bucket.spill`\n- Helpers: `bucket.go#node.spill`');
  expect(text.match(/\|.*\|/g)).toEqual(['|on failure|']);
  // The rest of the project is neither drift nor dead.
  expect(await check(box)).toMatchObject({ findings: [{ variant: 'gaps' }], unreached: ['tx.go#Tx.forgotten'] });
  expect(await draft(box)).toMatchObject({ entries: ['tx.go#Tx.Commit'], outcome: 'unchanged' });
});

test.each<[string, Files, string, string[]]>([
  [
    'a table of dependencies, in the order of the calls and not of the table',
    {
      'pack.ts': `function output() {}\nfunction collect() {}\nfunction unused() {}
const defaults = { output, unused, collect };
export function pack(overrides = {}) {
  const deps = { ...defaults, ...overrides };
  deps.collect();
  deps.output();
}`,
    },
    'pack.ts#pack',
    ['pack', 'collect', 'output'],
  ],
  [
    'dependencies as a default argument',
    { 'a.js': 'function b() {}\nfunction a() {}\nexport function run(deps = { b, a }) {\n  deps.a();\n  deps.b();\n}' },
    'a.js#run',
    ['run', 'a', 'b'],
  ],
  [
    'a method by the type that a function returns, and no property',
    {
      'a.py': `class Wire:
    def handle(self): pass
class Menu:
    def handle(self): pass
class Client:
    @property
    def name(self): return 1
    def wire(self) -> Wire: return Wire()
    def send(self):
        print(self.name)
        wire = self.wire()
        wire.handle()
def other(): Menu().handle()`,
    },
    'a.py#send',
    ['Client.send', 'Client.wire', 'Wire.handle'],
  ],
  [
    'a field of a Rust struct',
    {
      'src/lib.rs': `pub struct A;\nimpl A { pub fn step(&self) {} }\npub struct B;\nimpl B { pub fn step(&self) {} }
pub struct Solver { a: A, b: B }
impl Solver { pub fn solve(&self) { self.b.step(); self.a.step(); } }`,
    },
    'src/lib.rs#Solver::solve()',
    ['Solver.solve', 'B.step', 'A.step'],
  ],
  [
    'a field of a Java class',
    {
      'A.java': 'public class A { public void step() {} }',
      'B.java': 'public class B { public void step() {} }',
      'Solver.java': 'public class Solver {\n  A a;\n  B b;\n  public void solve() { b.step(); a.step(); }\n}',
    },
    'Solver.java#Solver.solve',
    ['Solver.solve', 'B.step', 'A.step'],
  ],
  [
    'two functions of one name',
    {
      'main.py': 'from a import run as first\nfrom b import run as second\ndef go():\n    first()\n    second()\n',
      'a.py': 'def run(): pass',
      'b.py': 'def run(): pass',
    },
    'main.py#go',
    ['go', 'run', 'b.py: run'],
  ],
  [
    'no logger',
    { 'a.py': 'def log(): pass\ndef a(): log()\ndef b(): log()\ndef go():\n    log()\n    a()\n    b()\n' },
    'a.py#go',
    ['go', 'a', 'b'],
  ],
])('the steps follow %s', async (_, files, entry, expected) => {
  expect(await titles(files, entry)).toEqual(expected);
});

test('a step that does most of the work is taken apart', async () => {
  const long = (name: string) => `def ${name}():\n${'    pass\n'.repeat(12)}`;
  const box = sandbox({
    'a.py': `${long('mix')}${long('bake')}def cook():\n    mix()\n    for _ in range(2):\n        bake()\ndef serve(): pass\ndef dine():\n    cook()\n    serve()\n`,
  });
  const { map } = await draft(box, 'a.py#dine');
  expect(map.stages.map(({ title }) => title)).toEqual(['dine', 'cook', 'mix', 'bake', 'serve']);
  expect(box.read(MAP)).toContain('- Runs: within `cook`, in a loop');
});

test.each([
  ['tx.go#Comit', /no function "Comit"\. It has Tx\.Commit/],
  ['tx.go#', /no function ""/],
  ['bucket.go#spill', /more than one spill: .*Bucket\.spill/],
  ['gone.go#Commit', /gone\.go is not/],
])('the entry %s is refused, with what could be meant', async (entry, cause) => {
  const box = sandbox(STORE);
  const { code, stderr } = await box.cli(['map', 'draft', '--entry', entry]);
  expect([code, stderr, box.exists(MAP)]).toEqual([2, expect.stringMatching(cause), false]);
});

test('a new step is drift even in a covered file, and a lost entry is not replaced by the whole project', async () => {
  const box = await mapped(largeProject(), 'src/main.js#main');
  expect(box.read(MAP)).toContain('- Covers: `src/solve/last.js`');
  change(box, 'src/solve/last.js', /$/, `export function polish() {\n${'  1;\n'.repeat(20)}}\n`);
  change(box, 'src/main.js', '{ solvelast0 }', '{ solvelast0, polish }');
  change(box, 'src/main.js', '  data = printfirst0', '  if (data) polish();\n  data = printfirst0');
  expect(await alarms(box)).toEqual(['unexplained src/solve/last.js#polish']);
  await draft(box);
  expect(box.read(MAP)).toMatch(/## 8\. polish\n\n.*\n\n- Runs: only if `data`/);
  expect(await alarms(box)).toEqual([]);
  change(box, 'src/main.js', /main\(/g, 'start(');
  expect(await alarms(box)).toContain('entry src/main.js#main');
  await expect(draft(box)).rejects.toThrow(/src\/main.js#main, which no longer exists/);
});

test('with no one main path and no terminal, a map that passes is written, and the question is printed', async () => {
  const box = sandbox(LIBRARY);
  expect(await box.cli(['map', 'draft'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /Which algorithm do you mean\?\n.*map draft --entry 'lib.js#pack' {2}\(3 functions\)/,
    ),
  });
  expect(box.read(MAP)).not.toContain('-->\n  s');
  expect((await box.cli(['map', 'check'])).code).toBe(0);
  expect((await sandbox({ 'solve.py': SOLVER }).cli(['map', 'draft'])).stdout).not.toContain('Which algorithm');
});

test('the answer replaces the table of contents, but for what somebody wrote in it', async () => {
  const box = await mapped({ ...LIBRARY, 'package.json': '{"main": "lib.js", "description": "Many things"}' });
  change(box, MAP, `count\n\n${STAGE_GAP}`, 'count\n\nMy words.');
  const { map, outside } = await draft(box, 'lib.js#pack');
  expect(map.stages.map(({ title }) => title)).toEqual(['pack', 'gather', 'squeeze', 'count']);
  expect([outside, box.read(MAP)]).toEqual([['count'], expect.stringContaining(PURPOSE_GAP)]);
  expect(await alarms(box)).toEqual([]);
});

test('a judge names the stages that nobody has named, no two alike, and the diagram follows', async () => {
  const box = await mapped({ 'solve.py': SOLVER }, 'solve.py#main');
  change(box, MAP, '## 2. load', '## 2. Mine');
  const said = (name: string) => ({ name, words: 'A sieve.' });
  const judge = await scriptedJudge(
    'Finds a tour.',
    said('Lead the way'),
    said('Read'),
    said('Untangle'),
    said('untangle'),
  );
  box.configure({ judge: judge.settings });
  await box.cli(['map', 'draft']);
  expect(box.read(MAP).match(/(?<=^## \d\. ).*/gm)).toEqual(['Lead the way', 'Mine', 'Untangle', 'report']);
  expect(box.read(MAP)).toContain('s3["Untangle"]');
  expect((await check(box)).findings).toEqual([]);
  change(box, MAP, '## 2. Mine', '## 2. Untangle');
  expect((await check(box)).findings).toMatchObject([{ variant: 'same-name', severity: 'note' }]);
});

test('a map that the first release drafted passes, and follows the code under its own titles', async () => {
  const released = readFileSync(new URL('./fixtures/version-1.md', import.meta.url), 'utf8');
  const box = sandbox({ 'solve.py': SOLVER, [MAP]: released });
  expect(await alarms(box)).toEqual([]);
  box.write({ 'solve.py': WITH_ANNEAL });
  const { map } = await draft(box);
  expect(map.stages.map(({ title }) => title)).toEqual(['Main', 'Load', 'Improve', 'Report']);
  expect(await alarms(box)).toEqual([]);
});
