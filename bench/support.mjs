// What the benchmarks share: a scratch home with an empty environment, and timing side by side.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const dist = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 31);

/** The hook as `init` installs it. */
export const hookArgv = (agent) => ['/bin/sh', dist('stopdigging-hook.sh'), agent, process.execPath];

/** A project with these files, removed when the process ends. */
export function scratchProject(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'stopdigging-bench-')));
  process.on('exit', () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  const [home, root] = [join(dir, 'home'), join(dir, 'app')];
  const env = { HOME: home, PATH: process.env.PATH };
  for (const folder of [home, root]) mkdirSync(folder);

  function write(changes) {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  }

  /** Runs a program there, and returns its output and its wall time in milliseconds. */
  function run([program, ...args], input = '') {
    const started = performance.now();
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: root,
      env,
      input,
      encoding: 'utf8',
      maxBuffer: 1 << 30,
    });
    const ms = performance.now() - started;
    if (status > 1 || status === null) throw new Error(`${args.join(' ')} failed: ${stderr}`);
    return { ms, stdout };
  }

  /** The time of one hook. Once it has stopped the agent it takes no checkpoints, so an answer would spoil the figures. */
  function hook(agent, payload) {
    const { ms, stdout } = run(hookArgv(agent), JSON.stringify(payload));
    if (stdout) throw new Error(`The benchmark's session is not healthy: ${stdout}`);
    return ms;
  }

  write(files);
  return {
    hook,
    home,
    root,
    env,
    write,
    run,
    cli: (...args) => run([process.execPath, dist('cli.js'), ...args]),
    bareNode: () => run([process.execPath, '-e', '0']).ms,
  };
}

/** Source files of 2 KB, a hundred to a folder. */
export const sourceFiles = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `src/d${Math.floor(n / 100)}/f${n}.js`,
      `export const value${n} = ${n};\n`.padEnd(2048, `// ${n}\n`),
    ]),
  );

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of each of `work`'s times over the median of `baseline`'s, taken in turns after two warm-ups. */
export function ratios(work, baseline, rounds = ROUNDS) {
  const times = Array.from({ length: rounds + 2 }, (_, round) => [work(round), baseline(round)]).slice(2);
  const base = median(times.map(([, time]) => time));
  return times[0][0].map((_, at) => median(times.map(([parts]) => parts[at])) / base);
}

export const ratio = (work, baseline, rounds) => ratios((round) => [work(round)], baseline, rounds)[0];

/** One line of the report. A figure past its limit is marked, and fails nothing: timings are no tests. */
export function row(label, value, limit, unit = 'x') {
  const verdict = limit === undefined ? '' : `limit ${limit}${unit}${value > limit ? '  OVER' : ''}`;
  console.log(
    `${label.padEnd(72)} ${`${value.toFixed(unit === 'x' ? 2 : 0)}${unit}`.padStart(9)}  ${verdict}`.trimEnd(),
  );
}
