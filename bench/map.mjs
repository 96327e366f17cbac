// `map check` on 100,000 lines in each language: generated, or with BENCH_PROJECT=DIR a copy of that project.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dist, ROUNDS, ratio, row, scratchProject } from './support.mjs';

const [PACKAGES, FILES_EACH, FUNCTIONS_EACH] = [25, 16, 25];
const PEAK = fileURLToPath(new URL('scan/peak.cjs', import.meta.url));
const range = (length) => Array.from({ length }, (_, n) => n);

/** Ten lines with the heading, and no blank ones. */
const braced = (heading, declare, call) => `${heading} {
  // Weighs the readings, then hands them on.
  ${declare('total')} size * 31 + 7;
  ${declare('limit')} (total - size) / 2 + size % 5;
  if (total > limit && size != 0) {
    return ${call}(total - limit * 2);
  }
  ${declare('rest')} ${call}(limit + 1) - total;
  return rest * size + limit;
}
`;

// One chain of calls runs through every function of every file. `next` is the file that follows.
const LANGUAGES = {
  TypeScript: {
    path: ({ folder, id }) => `src/${folder}/f${id}.ts`,
    head: (_, next) => `import { Step${next.id}x0 } from '../${next.folder}/f${next.id}.ts';\n`,
    outside: () => '',
    routine: (name, call) => braced(`export function ${name}(size: number): number`, (v) => `const ${v} =`, call),
    main: { 'src/main.ts': "import { Step0x0 } from './p0/f0.ts';\nStep0x0(1);\n" },
  },
  Python: {
    path: ({ folder, id }) => `${folder}/f${id}.py`,
    head: (_, next) => `from ${next.folder}.f${next.id} import Step${next.id}x0\n`,
    outside: () => '',
    routine: (name, call) =>
      braced(`def ${name}(size: int) -> int`, (v) => `${v} =`, call)
        .replace(/ \{/g, ':')
        .replace('  }', '  size += 1')
        .replace('}', '  # Done.')
        .replace('//', '#')
        .replace('&&', 'and'),
    main: { 'main.py': 'from p0.f0 import Step0x0\nprint(Step0x0(1))\n' },
  },
  Go: {
    path: ({ folder, id }) => `${folder}/f${id}.go`,
    head: ({ folder }, next) => `package ${folder}\n${next.folder === folder ? '' : `import "app/${next.folder}"\n`}`,
    outside: ({ folder }, next) => (next.folder === folder ? '' : `${next.folder}.`),
    routine: (name, call) => braced(`func ${name}(size int) int`, (v) => `${v} :=`, call),
    main: { 'go.mod': 'module app\n', 'main.go': 'package main\nimport "app/p0"\nfunc main() { p0.Step0x0(1) }\n' },
  },
  Rust: {
    path: ({ folder, id }) => `src/${folder}/f${id}.rs`,
    head: (_, next) => `use crate::${next.folder}::f${next.id};\n`,
    outside: (_, next) => `f${next.id}::`,
    routine: (name, call) => braced(`pub fn ${name}(size: i64) -> i64`, (v) => `let ${v} =`, call),
    main: { 'src/main.rs': 'fn main() { p0::f0::Step0x0(1); }\n' },
  },
  Java: {
    path: ({ folder, id }) => `src/${folder}/F${id}.java`,
    head: ({ folder, id }, next) => `package ${folder};\nimport ${next.folder}.F${next.id};\npublic class F${id} {\n`,
    outside: (_, next) => `F${next.id}.`,
    routine: (name, call) => braced(`public static int ${name}(int size)`, (v) => `int ${v} =`, call),
    tail: '}\n',
    main: { 'src/Main.java': 'import p0.F0;\nclass Main { public static void main(String[] a) { F0.Step0x0(1); } }\n' },
  },
};

function generated({ path, head, outside, routine, tail = '', main }) {
  const files = range(PACKAGES * FILES_EACH).map((id) => ({ id, folder: `p${Math.floor(id / FILES_EACH)}` }));
  const texts = files.map((file) => {
    const next = files[(file.id + 1) % files.length];
    const callee = (n) => (n < FUNCTIONS_EACH ? `Step${file.id}x${n}` : `${outside(file, next)}Step${next.id}x0`);
    const routines = range(FUNCTIONS_EACH).map((n) => routine(callee(n), callee(n + 1)));
    return [path(file), head(file, next) + routines.join('') + tail];
  });
  return { ...Object.fromEntries(texts), ...main };
}

function measure(label, project) {
  project.run(['git', 'init', '-q']);
  const [, functions] = /for ([\d,]+)\s+function/.exec(project.cli('map', 'draft').stdout);
  const check = () => project.cli('map', 'check', '--json').ms;
  row(`map check, ${label}, ${functions} functions reached`, ratio(check, project.bareNode, Math.min(ROUNDS, 5)), 100);
  project.env.PEAK_FILE = join(project.home, 'peak');
  project.run([process.execPath, '--require', PEAK, dist('cli.js'), 'map', 'check']);
  row('  peak memory', Number(readFileSync(project.env.PEAK_FILE, 'utf8')) / 1e6, 500, ' MB');
}

const real = process.env.BENCH_PROJECT;
if (real) {
  const project = scratchProject();
  cpSync(real, project.root, { recursive: true, filter: (path) => !/^(?:\.git|node_modules)$/.test(basename(path)) });
  rmSync(join(project.root, 'docs/algorithm-map.md'), { force: true });
  measure(basename(real), project);
} else {
  for (const [name, language] of Object.entries(LANGUAGES))
    measure(`100,000 lines of ${name}`, scratchProject(generated(language)));
}
