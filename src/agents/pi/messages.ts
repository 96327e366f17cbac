// pi gives an extension the same messages that it saves.
import { amount, asArray, asNumber, asObject, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import { withPictures } from '../saved/chat.ts';
import type { Tokens } from '../saved/format.ts';

const SKILL = /^<skill name="([^"]+)" location="[^"]+">\n[\s\S]*?\n<\/skill>(?:\n\n|$)/;

/** A user's message as it was typed: pi saves the whole text of a skill in place of its name. */
export const typedIn = ({ content }: JsonObject): string =>
  withPictures(textOfBlocks(content).replace(SKILL, '/skill:$1 '), content);

/** Some providers number their calls afresh in each reply, so a call is known by its reply's time too. */
export const callId = (reply: JsonObject, given: unknown): string =>
  `${asNumber(reply.timestamp) ?? ''}/${asText(given)}`;

/** pi runs none of the calls in such a reply. */
const isUnfinished = ({ stopReason }: JsonObject): boolean => /^(?:error|aborted|deferred)$/.test(asText(stopReason));

export const callsIn = (reply: JsonObject): JsonObject[] =>
  asArray(isUnfinished(reply) ? [] : reply.content)
    .map(asObject)
    .filter(({ type }) => type === 'toolCall');

export const endsTurn = (reply: JsonObject): boolean => !isUnfinished(reply) && callsIn(reply).length === 0;

export function tokensOf(usage: unknown): Tokens {
  const { input, output, cacheRead, cacheWrite } = asObject(usage);
  return { input: amount(input) + amount(cacheWrite), output: amount(output), cached: amount(cacheRead) };
}
