import {
  amount,
  asArray,
  asObject,
  asString,
  asText,
  isObject,
  type JsonObject,
  parseJson,
} from '../../base/text/json.ts';
import type { Recorder } from './recorder.ts';

/** Tool arguments, which some formats give as an object and others as JSON text. */
export const argumentsOf = (value: unknown): JsonObject =>
  isObject(value) ? value : asObject(parseJson(asText(value)));

/** The calls of a Chat Completions message. */
export function toolCallsOf(message: JsonObject): { id?: string; name: string; input: JsonObject }[] {
  return asArray(message.tool_calls).map((call) => {
    const { id, function: called } = asObject(call);
    return { id: asString(id), name: asText(asObject(called).name), input: argumentsOf(asObject(called).arguments) };
  });
}

/** The `usage` of a Chat Completions response, whose prompt tokens include the cached ones. */
export function recordChatUsage(recorder: Recorder, response: unknown): void {
  const usage = asObject(asObject(response).usage);
  const cached = amount(asObject(usage.prompt_tokens_details).cached_tokens);
  recorder.usage({ input: amount(usage.prompt_tokens) - cached, output: usage.completion_tokens, cached });
}

/** The text between the first `open` and the last `close` after it. */
export function between(text: string, open: string, close: string): string | undefined {
  const start = text.indexOf(open);
  const end = text.lastIndexOf(close);
  return start >= 0 && end >= start + open.length ? text.slice(start + open.length, end) : undefined;
}

/** The task inside a benchmark's template, whose own words are not the user's. */
export function taskIn(prompt: string): string {
  const task =
    between(prompt, '<pr_description>', '</pr_description>') ??
    between(prompt, '<issue_description>', '</issue_description>') ??
    between(prompt, 'ISSUE:\n', '\nINSTRUCTIONS:');
  return task?.trim().replace(/^Consider the following PR description:\s*/, '') ?? prompt;
}

/** A prompt's text, with a mark where its blocks hold a picture that it does not mention. A picture alone is a prompt too. */
export function withPictures(text: string, blocks: unknown): string {
  const hasPicture = asArray(blocks).some((block) => /image$/i.test(asText(asObject(block).type)));
  return hasPicture && !text.includes('[Image') ? `${text} [Image]`.trim() : text;
}
