// What the hooks cost, against starting Node and doing nothing.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeSession, PASSING } from './claude-session.mjs';
import { ratio, row, scratchProject, sourceFiles } from './support.mjs';

const FILE = 'src/d0/f0.js';
const LONG_TEST = Array.from(
  { length: 400 },
  (_, n) =>
    `test('case ${n}', () => {\n  const value = compute(${n});\n  expect(value).toBeCloseTo(${n}.5, 6);\n});\n\n`,
).join('');

function setUp(count) {
  const project = scratchProject({ ...sourceFiles(count), 'test/long.test.ts': LONG_TEST });
  project.run(['git', 'init', '-q']);
  const agent = claudeSession(project);
  let edits = 0;
  const edit = () => agent.edit(FILE, `= ${edits};`, `= ${++edits};`);
  let runs = 0;
  const test = () => agent.bash(`npm test -- part${++runs}`, PASSING);
  const shell = () =>
    agent.bash(`npm run generate -- part${++runs}`, `Wrote part ${runs}.`, () =>
      project.write({ 'src/d0/f1.js': `export const value1 = ${Math.random()};\n` }),
    );
  return { project, agent, edit, shell, test, against: (work, rounds) => ratio(work, project.bareNode, rounds) };
}

/** Git reads a file again if it changed in the second that its index was written. Real projects are older than that. */
const settle = () => sleep(1100);

{
  const { project, agent, edit, shell, test, against } = setUp(1000);
  await settle();
  agent.send('SessionStart');
  await settle();
  row(
    'No checkpoint: a prompt',
    against((n) => agent.prompt(`Please add a test for case ${n} of the parser.`)),
    1.7,
  );
  row(
    'No checkpoint: a prompt that corrects the agent',
    against((n) => agent.prompt(`You missed case ${n}. Can you check your change to parser${n}.ts again?`)),
    1.7,
  );
  row(
    'No checkpoint: before a read-only command',
    against((n) => agent.bash(`grep -rn value${n} src | head`, `${n}`).before),
    1.7,
  );
  row(
    'No checkpoint: after a batch',
    against((n) => agent.read(`src/d0/f${n}.js`)),
    1.7,
  );
  row(
    'No checkpoint: the end of a turn',
    against((n) => {
      agent.prompt(`What does case ${n} cover?`);
      return agent.send('Stop', { last_assistant_message: `Case ${n} covers comments.` });
    }),
    1.7,
  );
  row(
    '1,000 files: before a test run',
    against(() => test().before),
    2.6,
  );
  row(
    '1,000 files: after a test run',
    against(() => test().after),
    2.6,
  );
  row(
    '1,000 files: after a command that wrote',
    against(() => shell().after),
    2.6,
  );
  row(
    '1,000 files: before an edit',
    against(() => edit().before),
    2.6,
  );
  row(
    '1,000 files: after an edit',
    against(() => edit().after),
    2.6,
  );
  row(
    '1,000 files: before an edit to a test file of 2,000 lines',
    against((n) => agent.edit('test/long.test.ts', `(${n + 100}.5, 6)`, `(${n + 100}.5, 7)`).before),
    5,
  );

  const readOnly = (n) => agent.bash(`grep -rn name${Math.random()} src`, `${n}`).before;
  const withPath = (PATH) => Object.assign(project.env, { PATH });
  project.write({ '../empty/.keep': '' });
  withPath(join(project.root, '../empty'));
  row('Without curl: before a read-only command', against(readOnly));
  withPath(process.env.PATH).STOPDIGGING_RESIDENT = 'off';
  row('Without a resident: before a read-only command', against(readOnly, 9));
  delete project.env.STOPDIGGING_RESIDENT;

  const huge = (n) => ({
    ...agent.newCall('Bash', { command: `cat log${n}` }),
    tool_response: { stdout: 'a line of a long log\n'.repeat(1_000_000) },
  });
  const parseOnly = (n) =>
    project.run([process.execPath, '-e', 'JSON.parse(fs.readFileSync(0, "utf8"))'], JSON.stringify(huge(n))).ms;
  row(
    'A 20 MB payload, against only parsing it',
    ratio((n) => agent.send('PostToolUse', huge(n)), parseOnly, 9),
  );

  // The long session is this one's own steps over again, under new ids and file names.
  const [short, long] = ['short', 'long'].map((name) => claudeSession(project, name));
  for (const session of [short, long]) {
    session.prompt('Make the parser handle comments.');
    for (let n = 0; n < 3; n++) {
      session.read(FILE);
      session.edit('src/d0/f2.js', 'const', 'const ');
      session.bash('npm test', PASSING);
    }
  }
  const steps = readFileSync(long.journal(), 'utf8').split('\n').slice(1).join('\n');
  for (let copy = 1; copy < 500; copy++)
    appendFileSync(long.journal(), steps.replaceAll('"id":"', `"id":"${copy}-`).replaceAll('src/d0/', `src/c${copy}/`));
  const step = (session) => (n) => session.bash(`grep -c value${n} ${FILE}`, `${n}`).total;
  row('Step 5,000 of a session, against step 10', ratio(step(long), step(short)), 1.15);
}

{
  const { project, agent, edit, shell, test, against } = setUp(50_000);
  await settle();
  row('50,000 files: the hook that meets the first checkpoint', agent.send('SessionStart') / project.bareNode());
  const store = join(agent.stateDir(), 'checkpoints');
  while (!existsSync(join(store, 'index')) || existsSync(join(store, 'catching-up'))) await sleep(200);
  row(
    "50,000 files: all of an edit's hooks",
    against(() => edit().total, 15),
    8,
  );
  row(
    "50,000 files: all of a test run's hooks",
    against(() => test().total, 15),
    15,
  );
  row(
    '50,000 files: all hooks of a command that wrote',
    against(() => shell().total, 15),
    15,
  );
}
