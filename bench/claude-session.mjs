// Claude Code's hook payloads, sent to the built hook as the CLI sends them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const PASSING = Array.from({ length: 40 }, (_, n) => `✔ case ${n} (0.4ms)\n`)
  .join('')
  .concat('ℹ tests 40\nℹ pass 40\nℹ fail 0\n');

/** Each method returns the milliseconds of every hook that it fired. */
export function claudeSession(project, session = 'bench') {
  let calls = 0;
  const transcript = join(project.home, `${session}.jsonl`);
  const send = (event, fields = {}) => {
    const payload = {
      session_id: session,
      cwd: project.root,
      transcript_path: transcript,
      hook_event_name: event,
      ...fields,
    };
    return project.hook('claude-code', payload);
  };
  const newCall = (name, input) => ({ tool_name: name, tool_input: input, tool_use_id: `toolu_${++calls}` });

  function tool(name, input, output, work = () => {}) {
    const call = newCall(name, input);
    const before = send('PreToolUse', call);
    work();
    const after = send('PostToolUse', { ...call, tool_response: { stdout: output } });
    const batch = send('PostToolBatch', { tool_calls: [{ ...call, tool_response: output }] });
    return { before, after, batch, total: before + after + batch };
  }

  function edit(path, old, text) {
    const file = join(project.root, path);
    const work = () => writeFileSync(file, readFileSync(file, 'utf8').replace(old, text));
    return tool('Edit', { file_path: file, old_string: old, new_string: text }, 'Updated.', work);
  }

  const stateDir = () => {
    const projects = join(project.home, '.local/state/stopdigging/projects');
    return join(projects, readdirSync(projects)[0]);
  };
  return {
    send,
    newCall,
    edit,
    transcript,
    stateDir,
    journal: () => join(stateDir(), 'sessions', `claude-code.${session}.jsonl`),
    prompt: (prompt) => send('UserPromptSubmit', { prompt, prompt_id: `p${++calls}` }),
    bash: (command, output = '', work) => tool('Bash', { command }, output, work),
    read: (path) =>
      send('PostToolBatch', {
        tool_calls: [{ ...newCall('Read', { file_path: path }), tool_response: `${calls} text\n`.repeat(100) }],
      }),
  };
}
