import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { distPath } from '../../../base/system/assets.ts';
import { codeOf, messageOf, UserError } from '../../../base/system/errors.ts';
import { listIfExists } from '../../../base/system/files.ts';
import type { Host } from '../../../base/system/host.ts';
import type { Settings } from '../../../events/settings/settings.ts';
import { Catalogue } from '../sessions/catalogue.ts';
import { api } from './api.ts';
import { needsToken, ownPagesOnly, strictHeaders } from './guard.ts';

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

export type UiOptions = { host: Host; settings: Settings; paths: string[]; port: number };
export type Ui = {
  url: string;
  /** Leads to `url` once. For a browser's command line, which other users of the machine can read. */
  launchUrl: string;
  close(): void;
};

const newSecret = (): string => randomBytes(24).toString('hex');

/** Each built file has its own route, so no path from a request ever reaches the disk. */
function pages(): Hono {
  const app = new Hono();
  const names = listIfExists(distPath('web'));
  if (!names.includes('index.html'))
    throw new UserError(`The web view is missing from ${distPath('web')}.`, 'Install stopdigging again.');
  for (const name of names) {
    const text = readFileSync(distPath('web', name), 'utf8');
    const headers = { 'content-type': `${TYPES[extname(name)] ?? 'text/plain'}; charset=utf-8` };
    app.get(name === 'index.html' ? '/' : `/${name}`, (context) => context.body(text, 200, headers));
  }
  return app;
}

/** Serves the web view on loopback until it is closed. Port 0 takes any that is free. */
export async function startUi({ host, settings, paths, port }: UiOptions): Promise<Ui> {
  const [token, ticket] = [newSecret(), newSecret()];
  let launched = false;
  const catalogue = new Catalogue(host, settings, paths);
  const app = new Hono()
    .use(strictHeaders(), ownPagesOnly, async (context, next) => {
      await next();
      context.header('cache-control', 'no-store');
    })
    .get(`/open/${ticket}`, (context) => {
      const target = launched ? '/' : `/?token=${token}`;
      launched = true;
      return context.redirect(target);
    })
    .use('/api/*', needsToken(token))
    .route('/api', api(host, catalogue))
    .route('/', pages());

  const server = createServer(getRequestListener(app.fetch));
  await new Promise<void>((resolve, reject) => {
    server.once('error', reject).listen(port, '127.0.0.1', resolve);
  }).catch((error: unknown) => {
    const why = codeOf(error) === 'EADDRINUSE' ? 'is already in use' : `cannot be used: ${messageOf(error)}`;
    throw new UserError(`Port ${port} ${why}.`, 'Name another with --port, or for any free one run: stopdigging ui');
  });
  // A head start while the browser opens.
  setImmediate(() => void catalogue.refresh());
  const bound = server.address() as AddressInfo;
  const origin = `http://${bound.address}:${bound.port}`;
  return {
    url: `${origin}/?token=${token}`,
    launchUrl: `${origin}/open/${ticket}`,
    close() {
      catalogue.close();
      server.close();
      server.closeAllConnections();
    },
  };
}
