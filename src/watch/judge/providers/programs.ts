import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { agentNamed, programOf } from '../../../agents/registry.ts';
import { discardFolder } from '../../../base/system/file-system.ts';
import { isObject, parseJson } from '../../../base/text/json.ts';
import { converse, failureOf } from './process.ts';
import { JudgeError, type Provider } from './provider.ts';

export const askCommand: Provider = async ({ host, judge: { command = [] }, system, prompt, signal }) => {
  const ended = await converse(command, { input: `${system}\n\n${prompt}\n`, cwd: host.cwd, env: host.env, signal });
  if (ended.code !== 0) throw failureOf(command[0] ?? '', ended);
  return { text: ended.stdout };
};

/** An agent works in an empty folder, where it finds no project's settings, instructions or files. */
export const askAgent: Provider = async ({ host, judge, model, system, prompt, schema, signal }) => {
  const agent = agentNamed(judge.provider);
  if (!agent?.judge) throw new JudgeError(`no provider is called "${judge.provider}"`);
  const [program, cli] = [programOf(agent), await agent.judge.load()];
  const folder = mkdtempSync(join(tmpdir(), 'stopdigging-judge-'));
  try {
    const argv = [program, ...cli.args({ host, folder, system, model, schema })];
    const ended = await converse(argv, { input: prompt, cwd: folder, env: host.env, signal });
    const { text, tokens, failure } = cli.read(ended.stdout.split('\n').flatMap(parseJson).filter(isObject));
    if (text === undefined || ended.code !== 0) throw failureOf(program, ended, failure);
    return { text, tokens };
  } finally {
    discardFolder(folder);
  }
};
