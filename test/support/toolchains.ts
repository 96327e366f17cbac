import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { REPO, type Sandbox } from './sandbox.ts';

/** A node:test file. Each entry is a test's name and an expression that must be true. */
export const nodeTests = (header: string, tests: Record<string, string>) =>
  [
    "const test = require('node:test');",
    "const assert = require('node:assert');",
    header,
    ...Object.entries(tests).map(([name, check]) => `test('${name}', () => {\n  assert.ok(${check});\n});`),
  ].join('\n');

/** Every path under the project with its size and time, so that any write shows. */
export async function everyFile(box: Sandbox) {
  const script = `for (const path of fs.readdirSync('.', { recursive: true }).sort()) {
    const { size, mtimeMs } = fs.lstatSync(path);
    console.log(path, size, mtimeMs);
  }`;
  return (await box.run(process.execPath, ['-e', script])).stdout;
}

export function linkVitest(box: Sandbox) {
  mkdirSync(join(box.root, 'node_modules/.bin'), { recursive: true });
  symlinkSync(join(REPO, 'node_modules/vitest'), join(box.root, 'node_modules/vitest'));
  symlinkSync('../vitest/vitest.mjs', join(box.root, 'node_modules/.bin/vitest'));
}

/** A build backend, so that pip can make an editable install of src/shop without a download. */
export const editableBackend = (style: 'pth' | 'finder') => ({
  'pyproject.toml': '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
  'backend.py': `import os, zipfile
FINDER = '''import sys, importlib.util
MAPPING = {"shop": %r}
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name in MAPPING:
            return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.append(Finder)
'''
def build_editable(directory, config_settings=None, metadata_directory=None):
    src, name = os.path.abspath("src"), "shop-1-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(directory, name), "w") as wheel:
        wheel.writestr("shop.pth", ${style === 'pth' ? 'src' : '"import __editable___shop_finder"'})
        wheel.writestr("__editable___shop_finder.py", FINDER % (src + "/shop"))
        wheel.writestr("shop-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\n")
        wheel.writestr("shop-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("shop-1.dist-info/entry_points.txt", "[console_scripts]\\nshop = shop:main\\n")
        wheel.writestr("shop-1.dist-info/RECORD", "")
    return name
`,
});
