import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

// biome-ignore lint/suspicious/noExplicitAny: a vendor's wire format, looked into freely
export type Json = any;

/** A server on loopback until the test ends. What the handler returns is sent as JSON; otherwise it answers itself. */
export async function serveJson(handle: (path: string, body: Json, response: ServerResponse) => unknown) {
  const server = createServer(async (request, response) => {
    const chunks: Buffer[] = [];
    for await (const chunk of request) chunks.push(chunk);
    const answer = await handle(
      (request.url ?? '').split('?')[0],
      JSON.parse(Buffer.concat(chunks).toString() || '{}'),
      response,
    );
    if (answer) response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Server-sent events, each named by its `type` if it has one. */
export function streamEvents(response: ServerResponse, events: Json[], ending = '') {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events)
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  response.end(ending);
}
