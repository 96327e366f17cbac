import { findProject } from '../../src/base/system/project.ts';
import { draftMap } from '../../src/remedies/map/draft.ts';
import { checkMap } from '../../src/watch/map/check.ts';
import { type Files, type Sandbox, sandbox } from '../support/sandbox.ts';

export const MAP = 'docs/algorithm-map.md';

export const SOLVER = `def load(path: str) -> list:
    """Reads one city from each line."""
    return [parse(line) for line in open(path)]


def parse(line):
    return tuple(map(float, line.split()))


def improve(cities: list, rounds: int) -> list:
    tour = sorted(cities)
    return tour


def report(tour):
    print(tour)


def main():
    cities = load("cities.txt")
    tour = improve(cities, 10)
    report(tour)


if __name__ == "__main__":
    main()
`;

/** The solver with one more step in `improve`. */
export const WITH_ANNEAL = SOLVER.replace('sorted(cities)', 'anneal(sorted(cities))').replace(
  'def report',
  'def anneal(tour):\n    return tour[::-1]\n\n\ndef report',
);

export const draft = (box: Sandbox, ...entries: string[]) =>
  draftMap({ host: box.host, project: findProject(box.host), entries });
export const check = (box: Sandbox) => checkMap(box.host, box.root);
export const alarms = async (box: Sandbox) =>
  (await check(box)).findings
    .filter(({ severity }) => severity !== 'note')
    .map((one) => `${one.variant} ${one.target}`);

export function change(box: Sandbox, path: string, old: string | RegExp, text: string) {
  const before = box.read(path);
  const after = before.replace(old, text);
  if (after === before) throw new Error(`${path} has no ${old}`);
  box.write({ [path]: after });
}

/** A project whose map is drafted and committed. */
export async function mapped(files: Files = { 'solve.py': SOLVER }, ...entries: string[]) {
  const box = sandbox(files);
  await draft(box, ...entries);
  box.commit();
  return box;
}

/** Enough functions in enough folders that stages cover folders. */
export function largeProject(): Files {
  const folders = ['read', 'plan', 'solve', 'print'];
  const steps = (name: string) => Array.from({ length: 20 }, (_, n) => `${name}${n}`);
  const module = (name: string) =>
    steps(name)
      .map((step, n, all) => `export function ${step}(data) {\n  return ${all[n + 1] ?? 'String'}(data);\n}\n`)
      .join('');
  const parts = folders.flatMap((folder) => ['first', 'last'].map((part) => ({ folder, part, name: folder + part })));
  return {
    ...Object.fromEntries(parts.map(({ folder, part, name }) => [`src/${folder}/${part}.js`, module(name)])),
    'src/main.js': `${parts.map(({ folder, part, name }) => `import { ${name}0 } from './${folder}/${part}.js';\n`).join('')}
function main(data) {
${parts.map(({ name }) => `  data = ${name}0(data);\n`).join('')}}
main();
`,
  };
}

/** Three algorithms, and no main path. */
export const LIBRARY = {
  'lib.js': `function gather(folder) {\n  return [folder];\n}
function squeeze(files) {\n  return files.join();\n}
export function pack(folder) {\n  const files = gather(folder);\n  return squeeze(files);\n}
export function unpack(text) {\n  return text.split();\n}
export function count(text) {\n  return text.length;\n}
`,
};
