import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));

function buildId() {
  const files = ['src', 'scripts']
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash('sha256');
  for (const file of [...files.sort(), join(root, 'package.json')]) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}

export const BUILD_ID = buildId();

export const COMMON = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // The module builds can be tree-shaken, and jsonc-parser's other build cannot be bundled at all.
  mainFields: ['module', 'main'],
  define: { STOPDIGGING_BUILD: JSON.stringify(BUILD_ID) },
  logLevel: 'warning',
};

/** An agent's descriptor, whose imports are the parts that it loads on demand. */
export const isDescriptor = (path = '') => /[\\/]src[\\/]agents[\\/][^\\/]+[\\/]index\.ts$/.test(path);
