import { join } from 'node:path';
import { expect } from 'vitest';
import type { Report } from '../../../src/events/finding.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { nativePath, ON_WINDOWS } from '../../support/windows.ts';
import { type Script, scriptedAnthropic, type Turn } from './anthropic.ts';
import { CLIS, PLATFORM, pathWith } from './driver.ts';
import type { Json } from './server.ts';

export const CLAUDE = join(CLIS, `@anthropic-ai/claude-code-${PLATFORM}/claude`);
const SHELL_TOOL = ON_WINDOWS ? 'PowerShell' : 'Bash';
const API_KEY = 'dummy-key-for-the-scripted-model';

/** The real Claude Code CLI in a sandbox, with a scripted model, all tools allowed, and `stopdigging init` done. */
export async function claudeCode(box: Sandbox, { init = true } = {}) {
  const model = await scriptedAnthropic();
  const env = {
    PATH: pathWith(box, { claude: CLAUDE }),
    ...(ON_WINDOWS
      ? { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' }
      : { CLAUDE_CODE_TMPDIR: box.env.TMPDIR, SHELL: '/bin/bash' }),
    TERM: 'xterm-256color',
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: API_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  const permissions = {
    defaultMode: 'default',
    allow: [SHELL_TOOL, 'Edit', 'Write', 'Read', 'Agent', 'mcp__stopdigging'],
  };
  box.write({
    [join(box.home, '.claude/settings.json')]: JSON.stringify({ permissions }, null, 2),
    // The answers to the first-run questions, which only a terminal session asks.
    [join(box.home, '.claude.json')]: JSON.stringify({
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      hasSeenAutoDefaultNotice: true,
      customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
      projects: { [box.root]: { hasTrustDialogAccepted: true } },
    }),
  });
  if (init) expect(await box.cli(['init', '--agent', 'claude-code', '--yes'])).toMatchObject({ code: 0, stderr: '' });

  const transcriptOf = (session: string) =>
    join(box.home, '.claude/projects', box.root.replace(/[^a-zA-Z0-9]/g, '-'), `${session}.jsonl`);
  /** The conversation as the model last received it. */
  const lastSent = (lane = 'main') =>
    JSON.stringify(model.requests.findLast((request) => request.lane === lane)?.body.messages ?? []);

  /** One headless prompt. The model answers with the script's turns in order. */
  async function run(
    prompt: string,
    turns: Turn[],
    { lanes, args = [] }: Pick<Script, 'lanes'> & { args?: string[] } = {},
  ) {
    model.setScript({ turns, lanes });
    const { code, stdout, stderr } = await box.run(
      CLAUDE,
      ['-p', '--output-format', 'stream-json', '--verbose', ...args],
      { input: prompt, env },
    );
    const events: Json[] = stdout.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));
    const result = events.findLast(({ type }) => type === 'result');
    expect(code, stderr || stdout.slice(-2000)).toBe(0);
    const session: string = result.session_id;
    const report = async (...args: string[]): Promise<Report> =>
      JSON.parse((await box.cli([...args, '--json'])).stdout);
    return {
      session,
      result,
      stdout,
      sent: lastSent(),
      turnsLeft: model.turnsLeft(),
      transcript: transcriptOf(session),
      status: () => report('status', '--session', session),
      scan: () => report('scan', transcriptOf(session)),
    };
  }

  const call = (name: string, input: object): Turn => ({ tools: [{ name, input }] });
  const inProject = (path: string) => nativePath(join(box.root, path));
  return {
    model,
    env,
    run,
    lastSent,
    transcriptOf,
    call,
    bash: (command: string) => call(SHELL_TOOL, { command }),
    read: (path: string, more = {}) => call('Read', { file_path: inProject(path), ...more }),
    edit: (path: string, old: string, text: string) =>
      call('Edit', { file_path: inProject(path), old_string: old, new_string: text }),
    write: (path: string, content: string) => call('Write', { file_path: inProject(path), content }),
  };
}

/** The detectors that raised an alarm, each once. */
export const alarmsIn = ({ findings }: Report) => [
  ...new Set(findings.filter(({ severity }) => severity !== 'note').map(({ detector }) => detector)),
];
