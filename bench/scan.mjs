// Times `scan` against only parsing the same lines, and measures its memory. Build first.
//
//   node bench/scan.mjs [--folder DIR] [--megabytes 200] [--runs 3] [--ccusage PROGRAM] [--memory]
//
// DIR holds real Claude Code sessions; without it, sessions are generated. --memory also scans ten copies of
// them, and one generated file of 500 MB.
import { spawnSync } from 'node:child_process';
import { cpSync, linkSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { sessionFiles, writeSessions } from './scan/sessions.mjs';
import { row } from './support.mjs';

const LIMITS = { first: 4, megabytes: 400 };

const { values: flags } = parseArgs({
  options: {
    folder: { type: 'string' },
    megabytes: { type: 'string', default: '200' },
    runs: { type: 'string', default: '3' },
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

/** A scan with these detectors switched off. Its settings give it a cache of its own. */
function scanWithout(name, detectors) {
  const folder = join(home, name, 'stopdigging');
  mkdirSync(folder, { recursive: true });
  const settings = { detectors: Object.fromEntries(detectors.map((detector) => [detector, 'off'])) };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(settings));
  return ['env', `XDG_CONFIG_HOME=${dirname(folder)}`, ...scan];
}

function speed() {
  if (flags.folder) cpSync(flags.folder, join(store, 'sessions'), { recursive: true, dereference: true });
  else writeSessions(store, Number(flags.megabytes), 2);
  const files = sessionFiles(store);
  const megabytes = files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
  const schema = JSON.parse(readFileSync(near('../settings.schema.json'), 'utf8'));
  const jobs = {
    parse: node('scan/parse-only.mjs', store),
    'A first scan': scan,
    'A second scan': scan,
    'A first scan with every detector off': scanWithout('none', schema.properties.detectors.propertyNames.enum),
    ...(flags.ccusage && { ccusage: [resolve(flags.ccusage), 'session', '--offline', '--json'] }),
  };
  // Interleaved, so that a busy moment costs every job alike.
  const rounds = Array.from({ length: Number(flags.runs) }, () => {
    forget();
    return Object.fromEntries(Object.entries(jobs).map(([name, argv]) => [name, measure(argv)]));
  });
  const median = (name, kind) => rounds.map((round) => round[name][kind]).sort((a, b) => a - b)[rounds.length >> 1];

  const sessions = `${files.length} ${flags.folder ? 'given' : 'generated'} files, ${megabytes.toFixed(0)} MB`;
  console.log(`${sessions}, ${availableParallelism()} cores, median of ${rounds.length}.`);
  console.log(`Against parsing each line on one core, which takes ${median('parse', 'wall').toFixed(2)} s.`);
  for (const name of Object.keys(jobs).slice(1)) {
    row(name, median(name, 'wall') / median('parse', 'wall'), name === 'A first scan' ? LIMITS.first : undefined);
    row('  in processor time', median(name, 'cpu') / median('parse', 'cpu'));
  }
  row('Peak memory of a first scan', median('A first scan', 'megabytes'), LIMITS.megabytes, ' MB');
}

function memory() {
  for (const file of sessionFiles(store)) {
    for (let copy = 1; copy < 10; copy++) {
      const path = join(store, `copy-${copy}`, relative(store, file));
      mkdirSync(dirname(path), { recursive: true });
      linkSync(file, path);
    }
  }
  forget();
  row('Peak memory with ten copies of each file', measure(scan).megabytes, LIMITS.megabytes, ' MB');
  rmSync(store, { recursive: true });
  writeSessions(store, 500, 500);
  row('Peak memory with one generated file of 500 MB', measure(scan).megabytes, LIMITS.megabytes, ' MB');
}

try {
  mkdirSync(store, { recursive: true });
  speed();
  if (flags.memory) memory();
} finally {
  rmSync(home, { recursive: true, force: true });
}
