// What each agent's hooks cost in a project of 1,000 files: the dearest single hook, and all those of one tool call.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PASSING } from './claude-session.mjs';
import { ratios, row, scratchProject, sourceFiles } from './support.mjs';

/** The payloads that each agent sends for a shell call and for reading a file. Codex reads through the shell. */
const AGENTS = {
  'claude-code': (cwd) => {
    const event = (name, fields) => ({ session_id: 's', cwd, hook_event_name: name, ...fields });
    const batch = (call, output) => event('PostToolBatch', { tool_calls: [{ ...call, tool_response: output }] });
    return {
      shell(id, command, stdout) {
        const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: id };
        return [
          event('PreToolUse', call),
          event('PostToolUse', { ...call, tool_response: { stdout } }),
          batch(call, stdout),
        ];
      },
      read: (id, path, text) => [batch({ tool_name: 'Read', tool_input: { file_path: path }, tool_use_id: id }, text)],
    };
  },
  codex: (cwd) => {
    const event = (name, fields) => ({ session_id: 's', turn_id: 't', cwd, hook_event_name: name, ...fields });
    function shell(id, command, output) {
      const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: id };
      return [event('PreToolUse', call), event('PostToolUse', { ...call, tool_response: output })];
    }
    return { shell, read: (id, path, text) => shell(id, `cat ${path}`, text) };
  },
  'gemini-cli': (cwd) => {
    const event = (name, fields) => ({
      session_id: 's',
      cwd,
      timestamp: new Date().toISOString(),
      hook_event_name: name,
      ...fields,
    });
    const after = (call, llmContent) => event('AfterTool', { ...call, tool_response: { llmContent } });
    return {
      shell(_, command, output) {
        const call = { tool_name: 'run_shell_command', tool_input: { command } };
        return [event('BeforeTool', call), after(call, `Output: ${output}\nProcess Group PGID: 1`)];
      },
      read: (_, path, text) => [after({ tool_name: 'read_file', tool_input: { file_path: path } }, text)],
    };
  },
};

for (const [agent, dialect] of Object.entries(AGENTS)) {
  const project = scratchProject(sourceFiles(1000));
  project.run(['git', 'init', '-q']);
  await sleep(1100);
  const { shell, read } = dialect(project.root);
  const send = (payload) => project.hook(agent, payload);
  const calls = [
    ['a file read', (n) => read(`r${n}`, join(project.root, `src/d0/f${n}.js`), `${n}\n`.repeat(99)), 1.7],
    ['a read-only command', (n) => shell(`g${n}`, `grep -rn value${n} src | head`, `${n}`), 1.7],
    ['a test run', (n) => shell(`t${n}`, `npm test -- part${n}`, PASSING), 2.6],
  ];
  for (const [what, payloads, limit] of calls) {
    const each = ratios((n) => payloads(n).map(send), project.bareNode);
    row(`${agent}, ${what}: the dearest hook`, Math.max(...each), limit);
    row(
      `${agent}, ${what}: all ${each.length} together`,
      each.reduce((sum, one) => sum + one),
    );
  }
  const { toolCalls } = JSON.parse(project.cli('status', '--json').stdout);
  if (!toolCalls) throw new Error(`The hook did not understand ${agent}'s payloads.`);
}
