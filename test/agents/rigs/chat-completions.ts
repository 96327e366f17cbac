import { type Act, SUBTASK, scriptedModel } from './driver.ts';
import { type Json, serveJson, streamEvents } from './server.ts';

/** A scripted model behind OpenAI's Chat Completions API. `callOf` gives a tool's name and input in the agent's dialect. */
export async function scriptedChat(callOf: (act: Act, index: number) => [string, object]) {
  const model = scriptedModel();
  const { url } = await serveJson((path, { messages, tools = [] }, response) => {
    if (path !== '/v1/chat/completions') return void response.writeHead(404).end('{}');
    const isSubagent = messages.some(
      ({ role, content }: Json) => role === 'user' && JSON.stringify(content).includes(SUBTASK),
    );
    // Requests that offer no tools are side requests, and use up no reply.
    const { text = '', acts = [] } = tools.length ? model.reply(messages, isSubagent) : { text: 'A title' };
    // Numbered afresh in each reply, as some providers do.
    const tool_calls = acts.map(callOf).map(([name, input], index) => ({
      index,
      id: `call_${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      id: 'chat',
      created: 0,
      model: 'm',
      choices: [{ index: 0, delta, finish_reason }],
    });
    const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
    const chunks = [
      chunk({ role: 'assistant', content: text }),
      chunk({ tool_calls }),
      { ...chunk({}, acts.length ? 'tool_calls' : 'stop'), usage },
    ];
    streamEvents(response, chunks, 'data: [DONE]\n\n');
  });
  return { model, url };
}
