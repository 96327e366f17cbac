// Everything that an export says about a session. Text from the session comes only from the `content` functions.

import { agentNamed } from '../../agents/registry.ts';
import { clip, plain } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import type { CallEvent, ResultEvent } from '../../events/event.ts';
import type { Finding } from '../../events/finding.ts';
import { scrub } from '../../store/journal/scrub.ts';
import { mapTexts } from '../../store/journal/texts.ts';

const MAX_TEXT = 8000;

export type Attributes = Record<string, string | number | boolean | string[] | undefined>;
export type Tokens = { input: number; output: number; cached: number };

/** A name or an id comes from the session too, so it passes only where it looks like one. */
export const identifier = (text: string | undefined): string | undefined =>
  text && /^[\w.:-]{1,128}$/.test(text) ? text : undefined;

export const agentAttributes = (agent: string, lane?: string): Attributes => ({
  'gen_ai.operation.name': 'invoke_agent',
  'gen_ai.provider.name': agentNamed(agent)?.modelProvider,
  'stopdigging.subagent': identifier(lane),
});

/** In the conventions, input tokens include the cached ones. */
export const usageAttributes = ({ input, output, cached }: Tokens): Attributes =>
  input + output + cached === 0
    ? {}
    : {
        'gen_ai.usage.input_tokens': input + cached,
        'gen_ai.usage.cache_read.input_tokens': cached,
        'gen_ai.usage.output_tokens': output,
      };

export const toolName = ({ name, tool }: CallEvent): string => identifier(name) ?? tool.kind;

export const callAttributes = (call: CallEvent): Attributes => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': toolName(call),
  'gen_ai.tool.call.id': identifier(call.id),
  'gen_ai.tool.type': call.tool.kind === 'mcp' ? 'extension' : 'function',
  'stopdigging.tool.kind': call.tool.kind,
});

export const resultAttributes = ({ status, exitCode, outcome }: ResultEvent, changed: string[]): Attributes => ({
  'error.type': status === 'failed' || status === 'rejected' ? status : undefined,
  'process.exit.code': exitCode,
  'stopdigging.tool.status': status,
  'stopdigging.files.changed': changed.length || undefined,
  'stopdigging.tests.passed': outcome?.counts?.passed,
  'stopdigging.tests.failed': outcome?.counts?.failed,
});

export const findingAttributes = (finding: Finding): Attributes => ({
  'stopdigging.finding.id': finding.id,
  'stopdigging.finding.detector': finding.detector,
  'stopdigging.finding.variant': identifier(finding.variant),
  'stopdigging.finding.severity': finding.severity,
  'stopdigging.finding.state': finding.state,
  'stopdigging.finding.onset': finding.onset,
  'stopdigging.finding.spent.calls': finding.spent?.calls,
  'stopdigging.finding.spent.tokens': finding.spent?.tokens,
  'stopdigging.step': finding.step,
});

export const textContent = (text: string): string => clip(redact(plain(clip(text, 2 * MAX_TEXT))), MAX_TEXT);

export const promptContent = (text: string): Attributes => ({
  'gen_ai.input.messages': JSON.stringify([{ role: 'user', parts: [{ type: 'text', content: textContent(text) }] }]),
});

export const replyContent = (text: string): Attributes => ({
  'gen_ai.output.messages': JSON.stringify([
    { role: 'assistant', parts: [{ type: 'text', content: textContent(text) }], finish_reason: 'stop' },
  ]),
});

export const callContent = (call: CallEvent): Attributes => ({
  'gen_ai.tool.call.arguments': clip(JSON.stringify(mapTexts((scrub(call) as CallEvent).tool, redact)), MAX_TEXT),
});

export const resultContent = (result: ResultEvent, call: CallEvent): Attributes => ({
  'gen_ai.tool.call.result': textContent((scrub(result, call) as ResultEvent).output),
});

export const findingContent = ({ path, line, target, question, evidence }: Finding): Attributes => ({
  'code.file.path': path && textContent(path),
  'code.line.number': line,
  'stopdigging.finding.target': target && textContent(target),
  'stopdigging.finding.question': question && textContent(question),
  'stopdigging.finding.evidence': evidence.map(textContent),
});
