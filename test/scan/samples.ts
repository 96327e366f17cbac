import { piLog } from './pi-log.ts';

// Small sessions in the formats that have no recording, each with the shape of real files.
const called = (id, name, input) => ({
  role: 'assistant',
  content: '',
  tool_calls: [{ id, function: { name, arguments: JSON.stringify(input) } }],
});
const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
const action = (id, name, args) => ({ id, source: 'agent', timestamp: '2026-03-10T12:00:00.5', action: name, args });
const observed = (cause, content, metadata) => ({
  id: cause + 1,
  source: 'agent',
  cause,
  observation: 'run',
  content,
  extras: { metadata },
});
const entry = (say, text) => ({
  ts: 1_770_000_000_000,
  type: 'say',
  say,
  text: typeof text === 'string' ? text : JSON.stringify(text),
});

export const SAMPLES = {
  pi: {
    agent: 'pi',
    file: piLog()
      .add('model_change', { provider: 'anthropic', modelId: 'm' })
      .message('system', { content: '', sections: { preamble: 'You are an assistant.' } })
      .prompt('<skill name="fix" location="/s/SKILL.md">\nNever skip a test.\n</skill>\n\nthe total')
      .call('bash', { command: 'pytest' }, 'boom\n\nCommand exited with code 1', { isError: true })
      .add('custom_message', { customType: 'stopdigging', content: 'A nudge.', display: false })
      .call('edit', { path: 'a.py', edits: [{ oldText: 'x', newText: 'y' }] }, 'No match', { isError: true })
      .reply(
        [
          { type: 'text', text: 'Writing.' },
          { type: 'toolCall', id: 'never', name: 'write' },
        ],
        'aborted',
      )
      .message('bashExecution', { command: 'ls', output: '', exitCode: 0 })
      .add('branch_summary', { parentId: '00000003', fromId: '0000000a', summary: 'Tried an edit.' })
      .prompt('Try a script')
      .script({ name: 'write', arguments: { path: 'b.py', content: 'z' } })
      .add('compaction', { summary: 'So far.', firstKeptEntryId: '0000000c' })
      .say('Done.')
      .text(),
    story: [
      'prompt: /skill:fix the total',
      'shell: pytest',
      'failed 1: boom',
      'edit: replace | a.py | x | y',
      'rejected: No match',
      'message: Writing.',
      'prompt: Try a script',
      'other:',
      'edit: write | b.py | z',
      'ok:',
      'ok: Script completed',
      'compaction:',
      'turn-end: Done.',
    ],
  },
  'openhands completion': {
    agent: 'openhands',
    file: {
      messages: [
        { role: 'system', content: 'You are OpenHands agent.' },
        { role: 'user', content: '<uploaded_files>\n/app\n</uploaded_files>' },
      ],
      fncall_messages: [
        { role: 'user', content: 'Consider: <issue_description>\nFix it\n</issue_description> Follow these steps.' },
        called('1', 'execute_bash', { command: 'pytest' }),
        {
          role: 'tool',
          tool_call_id: '1',
          content:
            'boom\n[The command completed with exit code 1.]\n[Current working directory: /app]\n[Command finished with exit code 1]',
        },
        called('2', 'str_replace_editor', { command: 'str_replace', path: 'a.py', old_str: 'x', new_str: 'y' }),
        { role: 'tool', tool_call_id: '2', content: 'ERROR:\nNo replacement was performed' },
        { role: 'user', content: 'Please continue working on the task on whatever approach you think is suitable.' },
      ],
      fncall_response: { choices: [{ message: called('3', 'finish', { message: 'Done.' }) }] },
    },
    story: [
      'prompt: Fix it',
      'shell: pytest',
      'failed 1: boom',
      'edit: replace | a.py | x | y',
      'rejected: No replacement was performed',
      'other:',
      'ok:',
      'turn-end: Done.',
    ],
  },
  'openhands events': {
    agent: 'openhands',
    file: [
      { ...action(0, 'message', { content: 'Fix it' }), source: 'user' },
      action(1, 'run', { command: 'pip install .', thought: 'Installing.' }),
      observed(1, 'Collecting', { exit_code: -1 }),
      action(3, 'run', { command: 'C-c', is_input: true }),
      observed(3, '^C', { exit_code: 130, suffix: '\n[The command completed with exit code 130. CTRL+C was sent.]' }),
      action(5, 'run', { command: 'pytest' }),
      observed(5, 'boom', { exit_code: 1 }),
    ],
    story: [
      'prompt: Fix it',
      'message: Installing.',
      'shell: pip install .',
      'running: Collecting',
      'poll:',
      'interrupted: ^C',
      'shell: pytest',
      'failed 1: boom',
    ],
  },
  'mini-swe-agent': {
    agent: 'mini-swe-agent',
    file: {
      info: { mini_version: '1.15.0' },
      messages: [
        { role: 'system', content: 'You are helpful.' },
        { role: 'user', content: '<pr_description>\nFix it\n</pr_description>\n<instructions>Rules</instructions>' },
        { role: 'assistant', content: `${fenced('bash', 'ls')}\n${fenced('bash', 'pwd')}` },
        { role: 'user', content: 'Please always provide EXACTLY ONE action' },
        { role: 'assistant', content: `THOUGHT: Testing.\n\n${fenced('bash', 'pytest')}` },
        { role: 'user', content: '<returncode>1</returncode>\n<output>\nboom\n</output>' },
        called('1', 'bash', { command: 'make' }),
        { role: 'tool', tool_call_id: '1', content: '{"returncode": 2, "output": "no rule"}' },
        { role: 'assistant', content: `Done.\n${fenced('bash', 'echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT')}` },
        { role: 'user', content: 'diff --git a/a.py b/a.py' },
      ],
    },
    story: [
      'prompt: Fix it',
      'malformed:',
      'rejected: Please always provide EXACTLY ONE action',
      'message: Testing.',
      'shell: pytest',
      'failed 1: boom',
      'shell: make',
      'failed 2: no rule',
      'shell: echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT',
      'ok:',
      'turn-end: Done.',
    ],
  },
  'swe-agent': {
    agent: 'swe-agent',
    file: {
      trajectory: [
        {
          action: `str_replace_editor str_replace a.py --old_str 'it'"'"'s' --new_str '$y'`,
          observation: 'No replacement was performed',
        },
        { action: 'str_replace_editor view a.py --view_range 1 9', observation: 'x' },
        { action: 'pytest\n', observation: 'a\r\nb', thought: 'Testing.' },
        { action: 'submit', observation: 'diff', thought: 'Done.' },
      ],
      history: [
        { role: 'user', content: 'A demonstration', is_demo: true },
        { role: 'user', content: 'ISSUE:\nFix it\n\nINSTRUCTIONS:\nRules' },
      ],
    },
    story: [
      'prompt: Fix it',
      "edit: replace | a.py | it's | $y",
      'rejected: No replacement was performed',
      'read: a.py',
      'ok: x',
      'message: Testing.',
      'shell: pytest',
      'ok: a\nb',
      'other:',
      'ok:',
      'turn-end: Done.',
    ],
  },
  cline: {
    agent: 'cline',
    file: [
      entry('text', 'Fix it'),
      entry('command', 'npm testREQ_APP'),
      entry('command_output', '\x1b[31mone'),
      entry('command_output', 'two'),
      entry('tool', {
        tool: 'editedExistingFile',
        path: 'a.js',
        content: '------- SEARCH\nx\n=======\ny\n+++++++ REPLACE',
      }),
      entry('user_feedback', 'Not that file'),
      entry('api_req_started', {
        request: "[replace_in_file for 'a.js'] Result:\nThe user denied this operation.",
        tokensIn: 5,
      }),
      entry('diff_error', 'b.js'),
      entry('api_req_started', {}),
      entry('completion_result', 'Done.'),
    ],
    story: [
      'prompt: Fix it',
      'shell: npm test',
      'ok: one\ntwo',
      'edit: replace | a.js | x | y',
      'refused:',
      'prompt: Not that file',
      'edit: unknown | b.js',
      'rejected: The search text does not match the file.',
      'turn-end: Done.',
    ],
  },
  aider: {
    agent: 'aider',
    file: [
      '\n# aider chat started at 2026-03-10 12:00:00\n\n> Aider v0.83.1  \n\n#### /add a.py  \n\n#### /code Fix it  \n\n#### Fix it  \n',
      `Done.\n\na.py\n${fenced('python', '<<<<<<< SEARCH\nx\n=======\n> y\n>>>>>>> REPLACE')}\n`,
      '> Tokens: 3.7k sent, 20 received.  \n> Applied edit to a.py  \n> Running pytest  \n> Add command output to the chat? (Y)es/(N)o [Yes]: n  \n',
    ].join('\n'),
    story: ['prompt: Fix it', 'edit: replace | a.py | x | > y', 'ok:', 'shell: pytest', 'ok:', 'turn-end: Done.'],
  },
  'specstory, old': {
    agent: 'specstory',
    file: [
      '<!-- Generated by SpecStory -->\n\n# Title (2026-03-10 12:00Z)\n\n_**User**_\n\nFix it',
      '_**Assistant**_\n\n<think><details><summary>Thought Process</summary>Hm.</details></think>',
      'Read file: a.ts',
      `${fenced('bash', 'bun test')}\n\n${fenced('', 'dev@box app % bun test\n1 fail\ndev@box app %')}`,
      'Cancelled',
      'Now `src/a.ts`:',
      fenced('diff', '  a\n- x\n+ y'),
      `You can run:\n${fenced('bash', 'rm -rf dist')}`,
      '',
    ].join('\n\n---\n\n'),
    story: [
      'prompt: Fix it',
      'read: a.ts',
      'ok:',
      'shell: bun test',
      'ok: 1 fail',
      'message: Now `src/a.ts`:',
      'edit: replace | src/a.ts | a\nx | a\ny',
      'ok:',
      `turn-end: You can run:\n${fenced('bash', 'rm -rf dist')}`,
    ],
  },
  'specstory, new': {
    agent: 'specstory',
    file: [
      '<!-- Generated by SpecStory -->\n\n_**User (2026-03-10 12:00Z)**_\n\nFix it\n\n---\n\n_**Agent (model m, mode Agent)**_\n',
      'Looking.\nTool use: **read_file**\n\nRead file: a.ts',
      `Tool use: **run_terminal_cmd**\n\n${fenced('bash', 'npm test')}\n\n${fenced('', '1 fail')}`,
      'Editing.\n<tool-use data-tool-type="write" data-tool-name="search_replace">\n',
      `<details><summary>Tool use: **search_replace** • Edit file: a.ts</summary>\n\n${fenced('diff', '@@ -1 +1 @@\n- x\n+ y')}\n\n</details>\n</tool-use>`,
      '<tool-use data-tool-type="shell">\n<details><summary>Tool use: **run_terminal_command_v2** • Run command: a &amp;&amp; b</summary>\n</details>\n</tool-use>',
      'Done.\n',
    ].join('\n'),
    story: [
      'prompt: Fix it',
      'message: Looking.',
      'read: a.ts',
      'ok:',
      'shell: npm test',
      'ok: 1 fail',
      'message: Editing.',
      'edit: replace | a.ts | x | y',
      'ok:',
      'shell: a && b',
      'running:',
      'turn-end: Done.',
    ],
  },
};

export const sampleText = ({ file }) => (typeof file === 'string' ? file : JSON.stringify(file, null, 1));
