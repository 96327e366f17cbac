// What the agents run. Compiling the hook's bundles takes longer than running them, and Node 20 has no compile cache,
// so this keeps V8's own in the state folder. A cache grows by each path through the code as it is first taken.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { BUILD_ID } from '../../base/system/assets.ts';
import { writeAtomically } from '../../base/system/files.ts';
import { hostFrom } from '../../base/system/host.ts';
import type { runHook } from './run.ts';

type Cache = { paths: string[]; code?: Buffer };
type Bundle = { exports: unknown; script: Script; cachePath: string; paths: string[] };

const cacheDir = join(
  hostFrom(process.env, '.').stateDir,
  'cache',
  `hook-${BUILD_ID}-${process.version}-${process.arch}`,
);
const loaded = new Map<string, Bundle>();

function readCache(path: string): Cache {
  try {
    const bytes = readFileSync(path);
    const split = bytes.indexOf(10);
    const [length, ...paths] = bytes.toString('latin1', 0, split).split(' ');
    // V8 crashes on damaged code. It is stored twice, since comparing is far quicker than a checksum in JavaScript.
    const code = bytes.subarray(split + 1, split + 1 + Number(length));
    return code.length > 0 && code.equals(bytes.subarray(split + 1 + code.length)) ? { paths, code } : { paths: [] };
  } catch {
    return { paths: [] };
  }
}

/** The bundles' `require`. Each file is one function expression, in ASCII, which is the quickest to read. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return process.getBuiltinModule(name);
  let bundle = loaded.get(name);
  if (!bundle) {
    const [filename, cachePath] = [`${__dirname}/${name.slice(2)}`, `${cacheDir}/${name.slice(2)}.bin`];
    const { code, paths } = readCache(cachePath);
    const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: code });
    bundle = { exports: {}, script, cachePath, paths: script.cachedDataRejected ? [] : paths };
    loaded.set(name, bundle);
    script.runInThisContext()(bundle, load, filename);
  }
  return bundle.exports;
}

async function launch(): Promise<void> {
  const path = await (load('./hook.cjs') as { runHook: typeof runHook }).runHook(process.argv[2] ?? '');
  for (const { script, cachePath, paths } of loaded.values()) {
    if (paths.includes(path)) continue;
    const code = script.createCachedData();
    writeAtomically(
      cachePath,
      Buffer.concat([Buffer.from(`${[code.length, ...paths, path].join(' ')}\n`), code, code]),
    );
  }
}

// A hook exits 0 whatever happens.
process.on('uncaughtException', () => process.exit(0));
launch().catch(() => {});
