import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { type Json, serveJson, streamEvents } from './server.ts';

export type Turn = { text?: string; tools?: { name: string; input: object; id?: string }[]; status?: number };
/** A request whose user text holds a lane's `match` takes that lane's next turn: subagents, judges. */
export type Script = { turns?: Turn[]; lanes?: { match: string; turns: Turn[] }[] };

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 20)}`;

const userText = ({ messages = [] }: Json) =>
  messages
    .filter((message: Json) => message.role === 'user')
    .flatMap(({ content }: Json) =>
      typeof content === 'string' ? content : content.map((block: Json) => block.text ?? ''),
    )
    .join('\n');

function toMessage(turn: Turn, model: string) {
  const calls = (turn.tools ?? []).map(({ id = newId('toolu'), name, input }) => ({
    type: 'tool_use',
    id,
    name,
    input,
  }));
  const content: Json[] = [...(turn.text ? [{ type: 'text', text: turn.text }] : []), ...calls];
  const [stop_reason, usage] = [calls.length ? 'tool_use' : 'end_turn', { input_tokens: 100, output_tokens: 20 }];
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model,
    content,
    stop_reason,
    stop_sequence: null,
    usage,
  };
}

function stream(response: ServerResponse, message: ReturnType<typeof toMessage>) {
  const blocks = message.content.flatMap((block, index) => {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    return [
      { type: 'content_block_start', index, content_block: { ...block, ...empty } },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ];
  });
  streamEvents(response, [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...blocks,
    { type: 'message_delta', delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage: message.usage },
    { type: 'message_stop' },
  ]);
}

/** A scripted stand-in for the Anthropic Messages API. Requests that offer no tools are side requests, and use up no turn. */
export async function scriptedAnthropic() {
  const requests: { lane: string; body: Json; at: number }[] = [];
  let script: Script = {};

  function pick(body: Json): [string, Turn] {
    const text = userText(body);
    const lane = script.lanes?.find(({ match, turns }) => turns.length && text.includes(match));
    if (lane) return [lane.match, lane.turns.shift() as Turn];
    return body.tools?.length ? ['main', script.turns?.shift() ?? { text: 'That is all.' }] : ['side', { text: 'ok' }];
  }

  const server = await serveJson((path, body, response) => {
    if (path === '/v1/messages/count_tokens') return { input_tokens: 100 };
    if (path !== '/v1/messages') return void response.writeHead(404).end('{}');
    const [lane, turn] = pick(body);
    requests.push({ lane, body, at: performance.now() });
    if (turn.status)
      return void response
        .writeHead(turn.status)
        .end(JSON.stringify({ type: 'error', error: { type: 'api_error', message: turn.text } }));
    const message = toMessage(turn, body.model);
    return body.stream ? stream(response, message) : message;
  });

  return {
    ...server,
    requests,
    setScript(next: Script) {
      script = structuredClone(next);
    },
    turnsLeft: () => script.turns?.length ?? 0,
  };
}
