// Times the web view in Chromium, from asking for the page to the frame that shows it, against a 50-step session.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '../scripts/browser.mjs';
import { claudeSession, PASSING } from './claude-session.mjs';
import { dist, ROUNDS, row, scratchProject } from './support.mjs';

const LIMIT = 3;
const COLD_ROUNDS = Math.min(ROUNDS, 5);
const FAILING = '✖ rounds (1ms)\n  AssertionError: 1 !== 3\nℹ tests 40\nℹ pass 39\nℹ fail 1\n';

/** A project whose watched sessions repeat ten steps that went through the real hook. */
function watched(sessions, steps) {
  const project = scratchProject({ 'cart.js': 'export const total = 0;\n' });
  const agent = claudeSession(project, 'first');
  agent.prompt('Make the cart round its total');
  agent.read('cart.js');
  agent.bash('npm test', FAILING);
  for (let n = 0; n < 3; n++) {
    agent.edit('cart.js', `= ${n};`, `= ${n + 1};\n// ${n}`);
    agent.bash(`grep -n total${n} cart.js`, `${n}`);
  }
  agent.bash('npm test', PASSING);
  agent.send('Stop', { last_assistant_message: 'The cart now rounds its total.' });
  const [header, ...lines] = readFileSync(agent.journal(), 'utf8').split('\n');
  const copies = Array.from({ length: steps / 10 }, (_, copy) =>
    lines.join('\n').replaceAll('"id":"', `"id":"${copy}-`),
  );
  rmSync(agent.journal());
  for (let n = 0; n < sessions; n++) {
    const path = join(dirname(agent.journal()), `claude-code.s${n}.jsonl`);
    writeFileSync(path, `${header.replace('"session":"first"', `"session":"s${n}"`)}\n${copies.join('')}`);
  }
  return project;
}

/** A home with saved sessions of Claude Code, which repeat the healthy example. */
function saved(sessions, steps) {
  const project = scratchProject();
  const example = readFileSync(new URL('../examples/sessions/healthy.jsonl', import.meta.url), 'utf8');
  const rows = example.trim().split('\n').map(JSON.parse);
  const beginsStep = ({ type, message: { content = [] } = {} }) =>
    (type === 'user' && typeof content === 'string') || [...content].some((block) => block.type === 'tool_use');
  const kept = [];
  for (let index = 0, step = 0; ; index++) {
    const row = rows[index % rows.length];
    if (beginsStep(row) && ++step > steps) break;
    const copy = Math.floor(index / rows.length);
    kept.push(
      `${JSON.stringify(row).replace(/"(id|uuid|parentUuid|tool_use_id|promptId|requestId)":"/g, `$&${copy}-`)}\n`,
    );
  }
  const folder = join(project.home, '.claude/projects/app');
  mkdirSync(folder, { recursive: true });
  for (let n = 0; n < sessions; n++)
    writeFileSync(join(folder, `s${n}.jsonl`), kept.join('').replace(/"(uuid|parentUuid|sessionId)":"/g, `$&${n}-`));
  return project;
}

const servers = [];
process.on('exit', () => {
  for (const server of servers) server.kill();
});

async function serve({ root, env }) {
  const server = spawn(process.execPath, [dist('cli.js'), 'ui', '--no-open'], { cwd: root, env });
  servers.push(server);
  const url = new URL(String(await once(server.stdout, 'data')).trim());
  const headers = { authorization: `Bearer ${url.searchParams.get('token')}` };
  return {
    url,
    async readAll() {
      for (; ; await sleep(200)) {
        const list = await (await fetch(`${url.origin}/api/sessions`, { headers })).json();
        if (!list.unread) return list;
      }
    },
    stop() {
      server.kill();
      return once(server, 'exit');
    },
  };
}

/** In the page: notes the first frame with something to use, and the first with everything read. */
function watchFrames() {
  const has = (selector) => document.querySelector(selector);
  const times = {};
  window.frameTimes = times;
  requestAnimationFrame(function look() {
    const usable = has('.session-row') || (has('.timeline') && has('[role=option] .summary') && has('.step-body'));
    if (usable) times.usable ??= performance.now();
    if (usable && has('.page[aria-busy=false]')) times.whole = performance.now();
    else requestAnimationFrame(look);
  });
}

const browser = await launchBrowser(scratchProject().env);
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.addInitScript(watchFrames);

async function load({ url }, route, until) {
  await page.goto(`${url}#/${route}`);
  const handle = await page.waitForFunction((name) => window.frameTimes[name] && window.frameTimes, until, {
    timeout: 0,
    polling: 100,
  });
  const times = await handle.jsonValue();
  await page.goto('about:blank');
  return times[until];
}

/** Starts a server that has read everything, and checks that the sessions are as large as they are said to be. */
async function prepare(make, sessions, steps) {
  const project = make(sessions, steps);
  const server = await serve(project);
  const { total, rows } = await server.readAll();
  if (total !== sessions || rows[0].steps !== steps)
    throw new Error(`Made ${total} sessions of ${rows[0]?.steps} steps.`);
  return { project, server, route: sessions > 1 ? '' : `sessions/${rows[0].key}` };
}

/** As soon as a new server has printed its address. */
const afterStart =
  (until, { cache, step }) =>
  async ({ project, route }) => {
    if (!cache) rmSync(join(project.home, '.local/state/stopdigging/scan-cache'), { recursive: true, force: true });
    const server = await serve(project);
    const time = await load(server, step ? `${route}/${step}` : route, until);
    await server.stop();
    return time;
  };

/** Medians over the first case's, taken in turns after a warm-up. */
async function ratios(cases, time, rounds) {
  const times = cases.map(() => []);
  for (let round = 0; round <= rounds; round++)
    for (const [index, one] of cases.entries()) times[index].push(await time(one));
  const [baseline, ...medians] = times.map((all) => all.slice(1).sort((a, b) => a - b)[rounds >> 1]);
  return medians.map((median) => median / baseline);
}

console.log('Against opening a session of 50 steps in the same way.');
for (const make of [watched, saved]) {
  const cases = [await prepare(make, 1, 50), await prepare(make, 1, 5000), await prepare(make, 2000, 10)];
  const names = [`5,000 steps, ${make.name}`, `List of 2,000, ${make.name}`];
  const report = (what, values, limit) => {
    for (const [index, value] of values.entries()) row(`${names[index]}: ${what}`, value, limit);
  };
  report(
    'whole, from a running server',
    await ratios(cases, ({ server, route }) => load(server, route, 'whole'), ROUNDS),
    LIMIT,
  );
  for (const { server } of cases) await server.stop();
  report(
    'whole, straight after a restart',
    await ratios(cases, afterStart('whole', { cache: true }), COLD_ROUNDS),
    LIMIT,
  );
  report(
    'by a link to step 2,500, after a restart',
    await ratios(cases.slice(0, 2), afterStart('whole', { cache: true, step: 2500 }), COLD_ROUNDS),
  );
  report(
    'usable, at the very first start',
    await ratios(cases, afterStart('usable', { cache: false }), COLD_ROUNDS),
    LIMIT,
  );
}
await browser.close();
