import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { latestRecords } from '../../src/agents/live/tail.ts';
import { agentNamed } from '../../src/agents/registry.ts';
import { sandbox } from '../support/sandbox.ts';

const EVENTS = {
  codex: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'Interrupt', 'New'],
  'gemini-cli': ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent', 'New'],
  // Its payloads name no event, and are known by one of these fields.
  'copilot-cli': ['source', 'prompt', 'toolName', 'toolResult', 'error', 'stopReason', 'reason', 'new'],
  opencode: ['start', 'prompt', 'before-call', 'after-call', 'replies', 'turn-end', 'compaction', 'idle', 'new'],
  pi: ['start', 'prompt', 'queued-prompt', 'before-call', 'after-batch', 'turn-end', 'broken-off', 'end', 'new'],
};
const KEYS =
  'tool_name tool_input tool_response tool_use_id prompt command error llmContent part parts messages info tokens state status input tool callID text type payload item toolCalls args name id call_id output role content data toolName toolArgs toolResult toolCallId toolRequests arguments result usage success news said isError edits'.split(
    ' ',
  );
const WORDS =
  'Bash bash apply_patch replace run_shell_command gemini scheduled completed error tool item_completed function_call function_call_output assistant assistant.message user.message tool.execution_start tool.execution_complete session.usage_record hook.end x'.split(
    ' ',
  );

const { object } = fc.letrec((tie) => ({
  object: fc.dictionary(fc.constantFrom(...KEYS), tie('value'), { maxKeys: 8 }),
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...WORDS),
    fc.jsonValue({ maxDepth: 1 }),
    tie('object'),
    fc.array(tie('object'), { maxLength: 2 }),
  ),
}));

test.each(Object.entries(EVENTS))('%s: no payload or transcript makes the reader throw', async (name, events) => {
  const box = sandbox({}, { repository: false });
  const [agent, path] = [await agentNamed(name)?.live?.(), join(box.dir, 'transcript.jsonl')];
  const open = [{ type: 'call', id: 'x', name: 'Bash', tool: { kind: 'shell', command: 'ls' } } as const];
  const known = { open, hasCall: () => false };
  fc.assert(
    fc.property(fc.constantFrom(...events), object, fc.array(object), (event, fields, rows) => {
      box.write({ [path]: rows.map((row) => JSON.stringify(row)).join('\n') });
      const common = {
        event,
        hook_event_name: event,
        session: 's',
        session_id: 's',
        cwd: box.root,
        transcript_path: path,
      };
      const payload = { [event]: 'x', ...fields, ...common, sessionId: 's', timestamp: 1 };
      const call = agent?.readHook(payload, { HOME: box.home }, 0);
      [call?.reply?.(known), call?.inspect?.(), agent?.readTranscript?.(path, 0, box.root)];
      for (const found of call?.complete?.(known) ?? call?.events ?? []) expect(found.type).toBeTypeOf('string');
    }),
  );
});

test('the latest records come once each and in order, across every window', () => {
  const box = sandbox({}, { repository: false });
  const sizes = fc.array(fc.oneof(fc.nat(50), fc.integer({ min: 65_500, max: 65_550 }), fc.nat(400_000)), {
    maxLength: 8,
  });
  fc.assert(
    fc.property(sizes, fc.constantFrom('', '\n', '\n{"torn'), (lengths, ending) => {
      box.write({
        log: lengths.map((length, n) => JSON.stringify({ n, pad: 'x'.repeat(length) })).join('\n') + ending,
      });
      expect([...latestRecords(join(box.root, 'log'), '"')].map(({ n }) => n)).toEqual([...lengths.keys()].reverse());
    }),
  );
});
