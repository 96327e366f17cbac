// The package carries its libraries inside dist/, so it carries their licences too.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Reach dist/ by a step of their own, and not through the main bundle. */
const COPIED = [
  '@secretlint/secretlint-rule-preset-recommend',
  '@vscode/tree-sitter-wasm',
  'node-sqlite3-wasm',
  'preact',
  'smol-toml',
  'web-tree-sitter',
  'yaml',
];

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|(third_party_)?notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return { title: `${name} ${version} (${license})`, text: texts.join('\n\n') };
}

/** `inputs` are the paths of the files that were bundled. */
export function writeNotices(inputs) {
  const bundled = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const folders = new Set([...bundled, ...COPIED.map((name) => `node_modules/${name}`)]);
  const titlesByText = new Map();
  for (const { title, text } of [...folders].filter((folder) => existsSync(folder)).map(noticeOf))
    titlesByText.set(text, new Set(titlesByText.get(text)).add(title));
  const sections = [...titlesByText].map(([text, titles]) => `${[...titles].sort().join('\n')}\n\n${text}\n`);
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', sections.sort().join(`\n${'-'.repeat(80)}\n`));
}
