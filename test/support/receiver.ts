import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { REPO, type Sandbox } from './sandbox.ts';

export type Received = { path: string; headers: IncomingHttpHeaders; body: string; status: number };
// biome-ignore lint/suspicious/noExplicitAny: tests look into whatever was sent
type Json = any;

/** Waits for what a background job does. */
export const eventually = <Result>(check: () => Result | Promise<Result>) =>
  vi.waitFor(check, { timeout: 120_000, interval: 100 });

/** Runs a background job to its end, which a hook does not wait for. */
export const runJob = (box: Sandbox, job: string, args: string[], env = {}) =>
  box.run(process.execPath, [join(REPO, 'dist/background.js'), job, box.root, ...args], { env });

const plainValue = (value: Json): unknown => {
  if (value.arrayValue) return value.arrayValue.values?.map(plainValue) ?? [];
  return value.intValue === undefined ? Object.values(value)[0] : Number(value.intValue);
};
const attributesOf = ({ attributes = [] }: Json) =>
  Object.fromEntries(attributes.map(({ key, value }: Json) => [key, plainValue(value)]));

/** A webhook or an OTLP receiver on loopback. `answer` gives each request's status; 0 is no answer at all. */
export async function receiver(answer: (path: string) => number = () => 200) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const { url: path = '', headers } = request;
    const status = self.answer(path);
    requests.push({ path, headers, status, body: Buffer.concat(chunks).toString() });
    if (status)
      response.writeHead(status, { location: '/elsewhere', 'content-type': 'application/json' }).end(self.reply(path));
  });
  const listen = (port: number) => new Promise<void>((done) => server.listen(port, '127.0.0.1', done));
  const stop = () =>
    new Promise<void>((done) => {
      server.close(() => done());
      server.closeAllConnections();
    });
  await listen(0);
  onTestFinished(stop);
  const { port } = server.address() as AddressInfo;
  const taken = (): Json[] => requests.filter(({ status }) => status === 200).map(({ body }) => JSON.parse(body));
  /** The OTLP/JSON records that were accepted, with plain attributes. */
  const records = (resources: string, scopes: string, items: string): Json[] =>
    taken()
      .flatMap((body) => body[resources] ?? [])
      .flatMap((group) =>
        group[scopes]
          .flatMap((scope: Json) => scope[items])
          .map((item: Json) => ({ ...item, attributes: attributesOf(item), resource: attributesOf(group.resource) })),
      );
  const self = {
    url: `http://127.0.0.1:${port}`,
    port,
    answer,
    reply: (_path: string): string | Buffer => '{}',
    requests,
    stop,
    restart: () => listen(port),
    taken,
    everything: () => requests.map(({ body }) => body).join('\n'),
    spans: () => records('resourceSpans', 'scopeSpans', 'spans'),
    logs: () => records('resourceLogs', 'scopeLogs', 'logRecords'),
    findings: () => self.logs().filter(({ eventName }) => eventName === 'stopdigging.finding'),
  };
  return self;
}
