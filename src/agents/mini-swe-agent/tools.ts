import { asNumber, asObject, asText, parseJson } from '../../base/text/json.ts';
import type { ResultEvent } from '../../events/event.ts';
import { between } from '../saved/chat.ts';

const FENCE = /```(?:bash|mswea_bash_command)[ \t]*\r?\n/;

/** The agent has one tool, the shell: the command is the fenced block of its reply. */
export function splitReply(reply: string): { words: string; command?: string } {
  const fence = FENCE.exec(reply);
  const start = fence ? fence.index + fence[0].length : -1;
  const end = fence ? reply.indexOf('\n```', start) : -1;
  const words = (end < 0 ? reply : reply.slice(0, fence?.index)).replace(/^\s*THOUGHT:/, '');
  return end < 0 ? { words } : { words, command: reply.slice(start, end).trim() };
}

export const isFormatError = (answer: string): boolean =>
  /^\s*(?:Please always provide EXACTLY ONE action|Format error|Tool call error)/.test(answer.slice(0, 200));

export function readStatus(answer: string): Pick<ResultEvent, 'status' | 'exitCode' | 'output'> {
  const json = asObject(answer.startsWith('{') && parseJson(answer));
  const part = (name: string): string => between(answer, `<${name}>\n`, `</${name}>`) ?? asText(json[name]);
  const cut = answer.slice(0, 100).includes('<warning>') || 'output_head' in json;
  const output = cut ? `${part('output_head')}\n[… output truncated …]\n${part('output_tail')}` : part('output');
  if (answer.startsWith('The last command <command>')) return { status: 'interrupted', output };
  const code = /<returncode>(-?\d+)<\/returncode>/.exec(answer.slice(0, 2000))?.[1];
  const exitCode = code ? Number(code) : asNumber(json.returncode);
  if (exitCode === undefined) return { status: 'ok', output: answer };
  return exitCode === -1 ? { status: 'interrupted', output } : { status: exitCode ? 'failed' : 'ok', exitCode, output };
}
