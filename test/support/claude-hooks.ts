import { join } from 'node:path';
import type { Report } from '../../src/events/finding.ts';
import { REPO, type Sandbox } from './sandbox.ts';

export const HOOK = join(REPO, 'dist/stopdigging-hook.cjs');
/** For `sh`: the hook as `init` installs it. */
export const hookArguments = (agent: string) => [join(REPO, 'dist/stopdigging-hook.sh'), agent, process.execPath];

// biome-ignore lint/suspicious/noExplicitAny: tests look into whatever the hook printed
export type Answer = Record<string, any> | undefined;
/** The hook's answers before a call and after its batch. `ran` is false where the call was held. */
export type Step = { before: Answer; after: Answer; ran: boolean };

/** Plays Claude Code: sends the built hook the payloads that the CLI sends, in its order, and really does the work. */
export function claudeHooks(
  box: Sandbox,
  {
    session = 'session-1',
    headless = false,
    lane = undefined as string | undefined,
    approve = false,
    resident = true,
  } = {},
) {
  let ids = 0;
  const env = {
    CLAUDE_PROJECT_DIR: box.root,
    CLAUDE_CODE_ENTRYPOINT: headless ? 'sdk-cli' : 'cli',
    STOPDIGGING_RESIDENT: resident ? undefined : 'off',
  };
  const transcript = join(box.home, '.claude/projects/app', `${session}.jsonl`);
  const nextId = (prefix: string) => `${prefix}_${session}_${lane ?? 'main'}_${++ids}`;

  async function send(event: string, fields: object = {}): Promise<Answer> {
    const common = { session_id: session, transcript_path: transcript, cwd: box.root, agent_id: lane };
    const input = JSON.stringify({ ...common, hook_event_name: event, ...fields });
    const { code, stdout, stderr } = await box.run('/bin/sh', hookArguments('claude-code'), { input, env });
    if (code !== 0 || stderr) throw new Error(`the hook exited ${code}: ${stderr}`);
    return stdout ? JSON.parse(stdout) : undefined;
  }

  type Done = { response?: object; error?: string; seen: string };
  async function tool(name: string, input: object, work: () => Done | Promise<Done>): Promise<Step> {
    const call = { tool_name: name, tool_input: input, tool_use_id: nextId('toolu') };
    const before = await send('PreToolUse', call);
    const { permissionDecision, permissionDecisionReason } = before?.hookSpecificOutput ?? {};
    const ran = !permissionDecision || (permissionDecision === 'ask' && approve);
    const done: Done = ran ? await work() : { seen: `PreToolUse:${name} hook error: ${permissionDecisionReason}` };
    if (ran)
      await (done.error
        ? send('PostToolUseFailure', { ...call, error: done.error })
        : send('PostToolUse', { ...call, tool_response: done.response }));
    if (before?.continue === false) return { before, after: undefined, ran };
    return { before, ran, after: await send('PostToolBatch', { tool_calls: [{ ...call, tool_response: done.seen }] }) };
  }

  /** Runs the command in the sandbox, or with `instead` only pretends to. */
  const bash = (
    command: string,
    instead?: () => { output: string; code?: number } | Promise<{ output: string; code?: number }>,
  ) =>
    tool('Bash', { command }, async () => {
      const real = async () =>
        box.run('bash', ['-c', `exec 2>&1\n${command}`]).then(({ stdout, code }) => ({ output: stdout, code }));
      const { output, code } = await (instead ?? real)();
      const error = code ? `Exit code ${code}\n${output}` : undefined;
      return { error, response: { stdout: output, stderr: '', interrupted: false }, seen: error ?? output };
    });

  function change(name: string, path: string, input: object, next: (before: string) => string) {
    const filePath = join(box.root, path);
    return tool(name, { file_path: filePath, ...input }, () => {
      const originalFile = box.exists(path) ? box.read(path) : null;
      box.write({ [path]: next(originalFile ?? '') });
      return {
        response: { filePath, originalFile, type: originalFile === null ? 'create' : 'update' },
        seen: 'Updated.',
      };
    });
  }

  return {
    session,
    transcript,
    send,
    tool,
    bash,
    prompt: (prompt: string) => send('UserPromptSubmit', { prompt, prompt_id: nextId('prompt') }),
    edit: (path: string, old: string, text: string) =>
      change('Edit', path, { old_string: old, new_string: text }, (before) => before.replace(old, () => text)),
    write: (path: string, content: string) => change('Write', path, { content }, () => content),
    read: (path: string) =>
      send('PostToolBatch', {
        tool_calls: [
          {
            tool_name: 'Read',
            tool_input: { file_path: join(box.root, path) },
            tool_use_id: nextId('toolu'),
            tool_response: box.read(path),
          },
        ],
      }),
    stop: (text: string, again = false) => send('Stop', { last_assistant_message: text, stop_hook_active: again }),
    status: async (): Promise<Report> => JSON.parse((await box.cli(['status', '--json', '--session', session])).stdout),
  };
}
