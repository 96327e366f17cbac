// Times `scan` against only parsing the same lines, and measures its memory. Build first.
//
//   node bench/scan.mjs [--folder DIR] [--megabytes 200] [--runs 5] [--ccusage PROGRAM] [--memory]
//
// DIR holds real Claude Code sessions; without it, sessions are generated. --memory writes 2.5 GB of scratch files.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { sessionFiles, writeSessions } from './scan/sessions.mjs';

const { values: flags } = parseArgs({
  options: {
    folder: { type: 'string' },
    megabytes: { type: 'string', default: '200' },
    runs: { type: 'string', default: '5' },
    ccusage: { type: 'string' },
    memory: { type: 'boolean' },
  },
});
const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const home = mkdtempSync(join(tmpdir(), 'stopdigging-bench-'));
const store = join(home, '.claude/projects');
const node = (script, ...args) => [process.execPath, '--require', near('scan/peak.cjs'), near(script), ...args];
const scan = node('../dist/cli.js', 'scan');
const forget = () => rmSync(join(home, '.local'), { recursive: true, force: true });

/** Seconds of wall and CPU time, the latter from the shell so that it covers any program, and a script's peak memory. */
function measure(argv) {
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, PEAK_FILE: join(home, 'peak') };
  const start = performance.now();
  const run = spawnSync('sh', ['-c', '"$@" >/dev/null && times', 'sh', ...argv], { cwd: home, env, encoding: 'utf8' });
  const wall = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(`${argv.join(' ')} failed: ${run.stderr}`);
  const children = [...run.stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  const cpu = children.reduce((sum, [, minutes, seconds]) => sum + minutes * 60 + Number(seconds), 0);
  return { wall, cpu, megabytes: Number(readFileSync(env.PEAK_FILE, 'utf8')) / 1e6 };
}

function speed() {
  if (flags.folder) cpSync(flags.folder, join(store, 'sessions'), { recursive: true });
  else writeSessions(store, Number(flags.megabytes), 2);
  const files = sessionFiles(store);
  const megabytes = files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
  const jobs = {
    'parse each line': node('scan/parse-only.mjs', store),
    'parse with readline': node('scan/parse-only.mjs', store, 'readline'),
    'first scan': scan,
    'second scan': scan,
    ...(flags.ccusage && { ccusage: [resolve(flags.ccusage), 'session', '--offline', '--json'] }),
  };
  // Interleaved, so that a busy moment costs every job alike.
  const rounds = Array.from({ length: Number(flags.runs) }, () => {
    forget();
    return Object.fromEntries(Object.entries(jobs).map(([name, argv]) => [name, measure(argv)]));
  });
  const median = (name, kind) => rounds.map((round) => round[name][kind]).sort((a, b) => a - b)[rounds.length >> 1];
  const both = (show) => ['wall', 'cpu'].map((kind) => `${show(kind).toFixed(2)} ${kind}`).join(', ');
  const ratio = (name, base) => both((kind) => median(name, kind) / median(base, kind));

  console.log(
    `scan: ${files.length} ${flags.folder ? 'given' : 'generated'} files, ${megabytes.toFixed(0)} MB, median of ${rounds.length}`,
  );
  for (const name of Object.keys(jobs))
    console.log(`  ${name.padEnd(34)} seconds: ${both((kind) => median(name, kind))}`);
  console.log(`  first scan / parse each line       ${ratio('first scan', 'parse each line')} (limit 2)`);
  console.log(`  first scan / parse with readline   ${ratio('first scan', 'parse with readline')}`);
  console.log(`  second scan / first scan           ${ratio('second scan', 'first scan')} (limit 0.1)`);
  console.log(`  peak memory, first scan            ${median('first scan', 'megabytes').toFixed(0)} MB`);
  if (flags.ccusage) console.log(`  ccusage / parse each line          ${ratio('ccusage', 'parse each line')}`);
}

function memory(label, megabytes, megabytesEach) {
  rmSync(store, { recursive: true, force: true });
  forget();
  writeSessions(store, megabytes, megabytesEach);
  const peak = measure(scan).megabytes;
  console.log(`  ${`peak memory, ${label}`.padEnd(34)} ${peak.toFixed(0)} MB (limit 300)`);
}

try {
  mkdirSync(store, { recursive: true });
  speed();
  if (flags.memory) {
    memory('2 GB', 2000, 2);
    memory('one file of 500 MB', 500, 500);
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
