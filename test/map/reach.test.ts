import { expect, test } from 'vitest';
import { type Files, sandbox } from '../support/sandbox.ts';
import { check, draft, mapped } from './support.ts';

const GO = { 'go.mod': 'module example.com/m\n' };
const JAVA = 'src/main/java/p';

// In each project `dead` alone is unreached.
const REACHED: Record<string, Files> = {
  'an export under another name': {
    'index.js': "import { b } from './a.js';\nimport c from './c.cjs';\nb(); c.add();",
    'a.js': 'function a() {}\nfunction dead() {}\nexport { a as b };',
    'c.cjs': 'function inner() {}\nmodule.exports = { add: inner };',
  },
  'a re-export, a callback and a lazy import': {
    'index.js': "import * as all from './all.js';\n[1].map(all.a);\nimport('./lazy.js').then((m) => m.lazy());",
    'all.js': "export * from './a.js';",
    'a.js': 'export const a = () => 1;\nexport const dead = () => 2;',
    'lazy.js': 'export function lazy() {}',
  },
  'a component, through a path alias': {
    'tsconfig.json': '{"compilerOptions": {"paths": {"@/*": ["src/*"]}}}',
    'src/main.tsx': "import { App } from '@/app';\nrender(<App />);",
    'src/app.tsx': 'export const App = () => <p />;\nconst dead = () => 1;',
  },
  'source that is named like a test': {
    'index.js': "import { split } from './ab-test.js';\nsplit();",
    'ab-test.js': "import { coin } from './coin.js';\nexport const split = () => coin();",
    'coin.js': 'export function coin() {}\nexport function dead() {}',
  },
  'a function that is named like a test': {
    'main.py': 'def gap(): pass\ndef test_convergence(): gap()\ndef dead(): pass\nprint(test_convergence())',
  },
  'what runs on import': {
    'main.py': 'import pkg.routes\nprint(1)',
    'pkg/__init__.py': 'def setup(): pass\nREADY = setup()',
    'pkg/routes.py': '@app.get("/")\ndef home(): pass\ndef dead(): pass',
  },
  'the exports of a package that also has a main': {
    'pyproject.toml': '[project]\nname = "pkg"',
    'pkg/__init__.py': 'from ._api import *\ndef main(): pass\n__all__ = ["get", "main"]',
    'pkg/_api.py': 'def get(): pass\ndef dead(): pass',
  },
  'the modules that a package passes on': {
    'pyproject.toml': '[project]\nname = "pkg"',
    'pkg/__init__.py': 'from pkg import sun',
    'pkg/sun.py': 'def height(): pass\ndef __getattr__(name): pass\nclass _Old:\n    def dead(self): pass',
  },
  'a getter that is unpacked': {
    'index.js': 'class Box { get size() { return 1; } dead() {} }\nconst show = ({ size }) => size;\nshow(new Box());',
  },
  "Go's standard interfaces, and init": {
    ...GO,
    'main.go': 'package main\nfunc main() { io.Copy(out, source{}) }',
    'source.go':
      'package main\ntype source struct{}\nfunc (source) Read() { fill() }\nfunc fill() {}\nfunc init() {}\nfunc dead() {}',
  },
  'every public package of a Go library': {
    ...GO,
    'm.go': 'package m\nfunc Open() {}',
    'extra/extra.go': 'package extra\nfunc More() {}',
    'internal/x/x.go': 'package x\nfunc dead() {}',
    'internal/xtest/help.go': 'package xtest\nfunc Help() {}',
  },
  'impl blocks in other files and for foreign types': {
    'src/lib.rs': 'mod more;\npub struct Grid;\npub trait Norm { fn norm(&self); }',
    'src/more.rs': `impl<'a> crate::Grid { pub fn size(&self) {} }
impl<T: Into<f64>> Norm for Vec<T> { fn norm(&self) {} }
impl Mul<u8> for f64 { fn mul(self) {} }
fn dead() {}`,
  },
  'items inside macros': {
    'src/lib.rs': '#[macro_use]\nmod macros;\nmod made;\ncfg_net! {\n    pub mod net;\n}',
    'src/macros.rs': 'macro_rules! cfg_net { ($($i:item)*) => { $($i)* } }\nfn dead() {}',
    'src/made.rs':
      'fn fit() {}\nmacro_rules! make { ($t:ty) => { impl Fit for $t { fn go() { fit() } } } }\nmake!(f32);',
    'src/net.rs': 'pub fn connect() {}',
  },
  'a Java library with a stray main': {
    [`${JAVA}/Tables.java`]:
      'package p;\npublic class Tables { public static void main(String[] a) {} public void get() {} }',
    [`${JAVA}/TTest.java`]: 'package p;\npublic class TTest { public void run() { Sums.add(); } }',
    [`${JAVA}/Sums.java`]:
      'package p;\nclass Sums { static void add() {} @SuppressWarnings("unused") static void dead() {} }',
  },
};

test.each(Object.entries(REACHED))('reached: %s', async (_, files) => {
  expect(await check(await mapped(files))).toMatchObject({
    unreached: [expect.stringMatching(/[#.]dead$/)],
    uncertain: [],
  });
});

const UNCERTAIN: Record<string, [files: Files, reason: RegExp]> = {
  getattr: [
    { 'main.py': 'import ops\ngetattr(ops, input())()', 'ops.py': 'def maybe(): pass' },
    /main.py:2 calls by a computed name/,
  ],
  'a computed import, and what that code uses': [
    { 'index.js': "require('./plugins/' + name);", 'plugins/a.js': 'exports.maybe = () => 1;' },
    /loads code by a computed name/,
  ],
  'a module used as a table': [
    { 'index.js': "import * as tags from './tags.js';\nObject.values(tags);", 'tags.js': 'export function maybe() {}' },
    /as a whole/,
  ],
  "a bundler's alias": [
    { 'index.js': "import { maybe } from '~/tags';\nmaybe();", 'lib/tags.js': 'export function maybe() {}' },
    /could not be followed/,
  ],
  'a worker': [
    { 'index.js': "new Worker('./work.js');", 'work.js': 'function maybe() {}\nmaybe();' },
    /index.js names its file/,
  ],
  'another package of the workspace': [
    { 'index.js': 'start();', 'site/package.json': '{}', 'site/a.js': 'function maybe() {}' },
    /site is a package of its own/,
  ],
  "a helper, in another file, of a library's callback": [
    {
      'main.py': 'from help import maybe\nclass View(Base):\n    def on_key(self): maybe()\nprint(View())',
      'help.py': 'def maybe(): pass',
    },
    /base class/,
  ],
  'an annotated class': [
    {
      'Main.java': 'public class Main { public static void main(String[] a) {} }',
      'Orders.java': '@Service\nclass Orders { void maybe() {} }',
    },
    /framework/,
  ],
};

test.each(Object.entries(UNCERTAIN))('uncertain: %s', async (_, [files, reason]) => {
  const { unreached, uncertain } = await check(await mapped(files));
  expect(uncertain).toContainEqual({ symbol: expect.stringMatching(/maybe$/), reason: expect.stringMatching(reason) });
  expect(unreached).toEqual(uncertain.map(({ symbol }) => symbol));
});

test('functions that only call each other are unreached, and so is a method that nobody names', async () => {
  const box = await mapped({
    'main.py':
      'def ping(): pong()\ndef pong(): ping()\nclass A:\n    def used(self): pass\n    def idle(self): pass\nif __name__ == "__main__":\n    A().used()',
  });
  expect(await check(box)).toMatchObject({
    unreached: ['main.py#ping', 'main.py#pong', 'main.py#A.idle'],
    uncertain: [],
  });
});

test("a manifest's pattern of exports stands for its folder", async () => {
  const box = sandbox({
    'package.json': JSON.stringify({ exports: { '.': './dist/index.js', './utils/*': './dist/utils/*.js' } }),
    'src/index.ts': 'export const a = () => 1;',
    'src/utils/url.ts': 'export const b = () => 1;',
    'src/utils/url.test.ts': 'export const c = () => 1;',
  });
  expect(await draft(box)).toMatchObject({ entries: ['src/index.ts', 'src/utils/'], functions: 2 });
});
