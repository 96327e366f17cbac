// Rewinding a session of 1,000 steps, made by the real hook, by a tenth and to its start.
import { appendFileSync } from 'node:fs';
import { claudeSession, PASSING } from './claude-session.mjs';
import { ratio, row, scratchProject, sourceFiles } from './support.mjs';

const project = scratchProject(sourceFiles(1000));
project.run(['git', 'init', '-q']);
const agent = claudeSession(project);
const PROMPT = 'Rename every value.';

let rows = 0;
const addRow = (type, message, more) =>
  appendFileSync(
    agent.transcript,
    `${JSON.stringify({ type, parentUuid: rows ? `u${rows}` : null, uuid: `u${++rows}`, message, ...more })}\n`,
  );

agent.prompt(PROMPT);
addRow('user', { content: PROMPT }, { promptId: 'p1' });
for (let step = 2; step <= 1000; step++) {
  const file = step % 200;
  const path = `src/d${Math.floor(file / 100)}/f${file}.js`;
  if (step % 3 === 0) agent.edit(path, 'value', `value_${step}`);
  else if (step % 12 === 1) agent.bash(`npm test -- part${step}`, PASSING);
  else agent.read(path);
  addRow('assistant', {
    id: `m${step}`,
    content: [{ type: 'tool_use', id: `toolu_${step}`, name: 'Tool', input: {} }],
  });
  addRow('user', { content: [{ type: 'tool_result', tool_use_id: `toolu_${step}`, content: PASSING.repeat(4) }] });
}
agent.bash('npm test', PASSING);
agent.send('Stop', { last_assistant_message: 'Renamed.' });

let restored = 0;
function rewindAndUndo(step) {
  const { ms, stdout } = project.cli('rewind', '--to', step, '--json');
  restored = JSON.parse(stdout).restored.length;
  project.cli('undo', '--yes');
  // As at the end of any session, the latest checkpoint is of the files as they stand.
  agent.bash(`./status ${rows++}`);
  agent.send('Stop', { last_assistant_message: 'Done.' });
  return ms;
}
for (const step of ['900', '2']) {
  const times = ratio(() => rewindAndUndo(step), project.bareNode, 9);
  row(`Rewinding 1,000 steps in 1,000 files to step ${step} (${restored} files go back)`, times, 15);
}
