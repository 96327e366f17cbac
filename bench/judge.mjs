// What a judge adds to the hooks, and how large its questions get. The judge is a command that finds nothing.
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession, PASSING } from './claude-session.mjs';
import { ROUNDS, row, scratchProject, sourceFiles } from './support.mjs';

const FILE = 'src/d0/f0.js';
const JUDGE = {
  provider: 'command',
  command: ['sh', '-c', `cat > "$HOME/question"; echo '{"digging":false}'`],
  everySteps: 10,
  maxCalls: 1000,
  maxTokens: 10_000_000,
};

function setUp(settings) {
  const project = scratchProject(sourceFiles(1000));
  if (settings) {
    mkdirSync(join(project.home, '.config/stopdigging'), { recursive: true });
    writeFileSync(join(project.home, '.config/stopdigging/config.json'), JSON.stringify(settings));
  }
  const agent = claudeSession(project);
  agent.send('SessionStart');
  agent.prompt('Make the parser handle comments.');
  return { project, agent };
}

function logOf({ agent }) {
  const path = agent.journal().replace(/jsonl$/, 'judge.log');
  return existsSync(path)
    ? readFileSync(path, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];
}

/** An agent would be waiting for its own model meanwhile. Here a running job would slow whichever side came next. */
function awaitJob(side) {
  const deadline = Date.now() + 60_000;
  while (logOf(side).at(-1)?.outcome === 'started') {
    if (Date.now() > deadline) throw new Error('the judge did not answer');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
}

const read = (agent, n) => agent.read(`src/d0/f${n % 100}.js`);
const edit = (agent) => agent.edit(FILE, 'value', 'valueX').total;
const test = (agent, n) => agent.bash(`npm test -- part${n}`, PASSING).total;
const search = (agent, n) => agent.bash(`grep -rn value${n} src`, `${n}`).total;
/** The same one of these starts the judge in every round. */
const TEN_STEPS = [read, edit, test, read, edit, test, read, edit, test, search];

const sides = { on: setUp({ judge: JUDGE }), off: setUp({ mode: 'assist' }), bare: setUp() };
const rounds = Array.from({ length: Math.ceil(ROUNDS / 2) + 1 }, (_, round) =>
  TEN_STEPS.map((step, index) => {
    const timed = Object.entries(sides).map(([name, side]) => {
      const ms = step(side.agent, round * 10 + index);
      awaitJob(side);
      return [name, ms];
    });
    return Object.fromEntries(timed);
  }),
).slice(1);
const medianOf = (name, index) => rounds.map((steps) => steps[index][name]).sort((a, b) => a - b)[rounds.length >> 1];
const totalOf = (name) => TEN_STEPS.reduce((sum, _, index) => sum + medianOf(name, index), 0);
const against = (name) => totalOf('on') / totalOf(name);
if (logOf(sides.on).filter(({ outcome }) => outcome === 'healthy').length < rounds.length)
  throw new Error('the judge was not asked in every round');
row("Ten steps' hooks with a judge, against none", against('off'), 1.1);
row('The same, against no settings file at all', against('bare'), 1.1);

// A session of 5,000 steps, in which every prompt, command and output is as long as a journal keeps.
const { project, agent } = sides.on;
const word = (n) => (n * 2654435761).toString(36).replace(/\d/g, 'é');
const filler = (n) =>
  Array.from(
    { length: 50 },
    (_, k) => `Error: cannot read 価格 ${word(n * 50 + k)} in src/${word(n + k)}/parser.js. `,
  ).join('');
const events = Array.from({ length: 5000 }, (_, n) =>
  n % 500 === 0
    ? [{ type: 'prompt', id: `long${n}`, text: filler(n).repeat(5) }]
    : [
        { type: 'message', text: filler(n) },
        {
          type: 'call',
          id: `long${n}`,
          name: 'Bash',
          tool: { kind: 'shell', command: filler(n) },
          shell: { effect: 'may-write', core: `run ${word(n)}`, environment: '' },
        },
        { type: 'result', id: `long${n}`, status: 'failed', output: filler(n + 1) },
      ],
);
appendFileSync(
  agent.journal(),
  events
    .flat()
    .map((event) => `${JSON.stringify(event)}\n`)
    .join(''),
);
agent.read(FILE);
awaitJob(sides.on);
const question = readFileSync(join(project.home, 'question'), 'utf8');
if (!/"step":5\d{3},/.test(question)) throw new Error('the judge was not asked about the long session');
row('A question at step 5,000, in tokens by our high estimate', logOf(sides.on).at(-1).tokens, 6000, '');
row('The same, in bytes', Buffer.byteLength(question), undefined, '');
