import { connect } from 'node:net';
import { join } from 'node:path';
import { SOCKET } from './address.ts';
import { encodeRequest, type HookRequest } from './request.ts';

/** Longer than a hook's own deadlines together, and short enough to leave a fresh process its time. As in client.sh. */
const HUNG_MS = 10_000;
/** macOS allows no longer path to a socket, and Node would cut it short. */
const MAX_SOCKET_PATH_BYTES = 103;

/** `gone`: nothing listens, or it ended in mid-request. `declined`: it is alive, and of no use to this hook. */
export type Failure = 'gone' | 'hung' | 'declined';
export type Reply = { answer: string } | { failure: Failure };

function replyIn(text: string): Reply {
  const [head, status, length] = /^HTTP\/1\.\d (\d+).*?content-length: (\d+).*?\r\n\r\n/is.exec(text) ?? [];
  const answer = text.slice(head?.length);
  if (!head || Buffer.byteLength(answer) !== Number(length)) return { failure: 'gone' };
  return status === '200' ? { answer } : { failure: 'declined' };
}

/** Speaks just enough HTTP: loading a client for it would cost a hook more than the request does. */
export function askResident(dir: string, request: HookRequest): Promise<Reply> {
  const path = join(dir, SOCKET);
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES) return Promise.resolve({ failure: 'declined' });
  const body = Buffer.from(encodeRequest(request));
  return new Promise((settle) => {
    const chunks: Buffer[] = [];
    const socket = connect(path);
    const timer = setTimeout(() => end({ failure: 'hung' }), HUNG_MS);
    function end(reply: Reply): void {
      clearTimeout(timer);
      socket.destroy();
      settle(reply);
    }
    socket.on('data', (chunk: Buffer) => chunks.push(chunk));
    socket.on('end', () => end(replyIn(Buffer.concat(chunks).toString())));
    // A sandbox that forbids the socket says nothing of the resident behind it.
    socket.on('error', ({ code }: NodeJS.ErrnoException) =>
      end({ failure: code === 'EPERM' || code === 'EACCES' ? 'declined' : 'gone' }),
    );
    socket.write(Buffer.concat([Buffer.from(`POST / HTTP/1.0\r\nContent-Length: ${body.length}\r\n\r\n`), body]));
  });
}
