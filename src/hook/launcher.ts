// What the agents run. Compiling the hook's bundle takes longer than running it, and Node 20 has no compile cache,
// so this keeps V8's own in the state folder. The cache grows by each path through the code as it is first taken.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { BUILD_ID } from '../system/build-id.ts';
import { writeAtomically } from '../system/files.ts';
import { hostFrom } from '../system/host.ts';
import type { runHook } from './run.ts';

type Cache = { paths: string[]; code?: Buffer };

function readCache(path: string): Cache {
  try {
    const bytes = readFileSync(path);
    const split = bytes.indexOf(10);
    const [length, ...paths] = bytes.toString('latin1', 0, split).split(' ');
    const code = bytes.subarray(split + 1);
    return code.length === Number(length) ? { paths, code } : { paths: [] };
  } catch {
    return { paths: [] };
  }
}

async function launch(): Promise<void> {
  const filename = join(__dirname, 'hook.cjs');
  const cachePath = join(
    hostFrom(process.env, '.').stateDir,
    'cache',
    `hook-${BUILD_ID}-${process.version}-${process.arch}.bin`,
  );
  const cache = readCache(cachePath);
  // The build keeps the bundle to ASCII, which is the quickest to read.
  const script = new Script(`(function (module, require, __filename) {${readFileSync(filename, 'latin1')}\n})`, {
    filename,
    cachedData: cache.code,
  });
  const bundle = { exports: {} as { runHook: typeof runHook } };
  script.runInThisContext()(bundle, require, filename);

  const path = await bundle.exports.runHook(process.argv[2] ?? '');
  const known = script.cachedDataRejected ? [] : cache.paths;
  if (known.includes(path)) return;
  const code = script.createCachedData();
  writeAtomically(cachePath, Buffer.concat([Buffer.from(`${[code.length, ...known, path].join(' ')}\n`), code]));
}

// A hook exits 0 whatever happens.
process.on('uncaughtException', () => process.exit(0));
launch().catch(() => {});
