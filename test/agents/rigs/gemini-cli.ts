import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.ts';
import { NODE } from '../../support/windows.ts';
import { type Act, CLIS, type Driver, pathWith, SUBTASK, scriptedModel } from './driver.ts';
import { type Json, serveJson, streamEvents } from './server.ts';

const GEMINI = join(CLIS, '@google/gemini-cli/bundle/gemini.js');

/** Descriptions differ, as a real model's do. Gemini CLI's own loop check would end a run of identical calls. */
function callOf(act: Act, index: number) {
  if ('shell' in act)
    return {
      name: 'run_shell_command',
      args: { command: act.shell, dir_path: act.folder, description: `Step ${index}` },
    };
  if ('read' in act) return { name: 'read_file', args: { file_path: act.read } };
  if ('delegate' in act) return { name: 'invoke_agent', args: { agent_name: 'generalist', prompt: act.delegate } };
  const [file_path, old_string, new_string] = act.edit;
  return { name: 'replace', args: { file_path, old_string, new_string, instruction: 'Change it.' } };
}

export async function geminiCli(box: Sandbox): Promise<Driver> {
  const model = scriptedModel();
  const { url } = await serveJson((path, { contents = [], tools = [] }, response) => {
    if (path.endsWith(':countTokens')) return { totalTokens: 100 };
    const isSubagent = contents.some(
      ({ role, parts }: Json) => role === 'user' && parts.some(({ text }: Json) => text?.includes(SUBTASK)),
    );
    // Requests that offer no tools are side requests, and use up no reply.
    const { text, acts = [] } = tools.length ? model.reply(contents, isSubagent) : { text: '{}' };
    const calls: Json[] = acts.map(callOf);
    if (isSubagent && calls.length === 0) calls.push({ name: 'complete_task', args: { result: { response: text } } });
    const parts = [...(text ? [{ text }] : []), ...calls.map((functionCall) => ({ functionCall }))];
    const reply = {
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP', index: 0 }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
    };
    return path.endsWith(':streamGenerateContent') ? streamEvents(response, [reply]) : reply;
  });
  const env = {
    PATH: pathWith(box, { gemini: [NODE, GEMINI] }),
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_FORCE_FILE_STORAGE: 'true',
    METADATA_SERVER_DETECTION: 'none',
  };
  const settings = {
    model: { name: 'gemini-2.5-pro' },
    security: { auth: { selectedType: 'gemini-api-key' } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    tools: { useRipgrep: false },
  };
  box.write({ [join(box.home, '.gemini/settings.json')]: JSON.stringify(settings, null, 2) });
  return {
    agent: 'gemini-cli',
    env,
    model,
    run: (prompt, session) =>
      box.run(NODE, [GEMINI, '--yolo', ...(session ? ['--resume', session] : []), '-p', prompt], { env }),
    open: (prompt) => ['gemini', '--yolo', '-i', prompt],
  };
}
