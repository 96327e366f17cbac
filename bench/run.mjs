// Builds, then runs the benchmarks one after another: all of them, or those named.   npm run bench -- hooks rewind
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const ALL = ['real-cli', 'resident', 'hooks', 'commands', 'agents', 'judge', 'rewind', 'scan', 'map', 'web'];
const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const node = (script) => execFileSync(process.execPath, [near(script)], { stdio: 'inherit' });

const named = process.argv.slice(2);
const unknown = named.find((name) => !existsSync(near(`${name}.mjs`)));
if (unknown) {
  console.error(`There is no benchmark called ${unknown}. There are: ${ALL.join(', ')}.`);
  process.exit(2);
}
node('../scripts/build.mjs');
console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model}. Against \`node -e 0\` unless a row says otherwise.`,
);
for (const name of named.length ? named : ALL) {
  console.log(`\n${name}`);
  node(`${name}.mjs`);
}
