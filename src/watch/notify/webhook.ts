import { unescape as percentDecode } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { httpUrl, namedVariable, networkProblem } from '../../base/system/endpoint.ts';
import { UserError } from '../../base/system/errors.ts';
import type { Env } from '../../base/system/host.ts';
import { ago } from '../../base/text/plain.ts';
import type { NotifySettings } from '../../events/settings/settings.ts';
import { escapeMarkup, type Notice } from './notice.ts';

const PATIENCE = { timeoutMs: 10_000, pausesMs: [1000, 3000] };
const MAX_RETRY_AFTER_MS = 15_000;
const LATE_MS = 2 * 60_000;
const ZERO_WIDTH_SPACE = '\u200b';

export function webhookUrl({ webhook, webhookVariable }: NotifySettings, env: Env): URL {
  const fromVariable = webhookVariable && namedVariable(env, webhookVariable, 'notify.webhookVariable');
  if (fromVariable) return httpUrl(fromVariable, `The value of ${webhookVariable}`);
  if (webhook) return httpUrl(webhook, '"notify.webhook"');
  throw new UserError(
    `${webhookVariable}, which should hold the webhook's URL, is not set.`,
    'Export it where the agent is started, then run: stopdigging doctor',
  );
}

/** For services that read `text` as Markdown: nothing in it can end the code block, mention anyone or be a link. */
const inert = (text: string): string => escapeMarkup(text).replace(/[@`]|:(?=\/\/)|\](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);

/** Slack shows the blocks, as plain text. Its push notifications, and the services that imitate it, show `text`. */
export function slackMessage({ at, title, lines }: Notice, now = Date.now()): object {
  const all = [title, ...lines, ...(now - at > LATE_MS ? [`This happened ${ago(at, now)}.`] : [])];
  return {
    text: ['```', ...all.map(inert), '```'].join('\n'),
    blocks: all.map((line) => ({
      type: 'section',
      text: { type: 'plain_text', text: escapeMarkup(line), emoji: false },
    })),
    unfurl_links: false,
    unfurl_media: false,
  };
}

export type Refusal = {
  problem: string;
  /** The service is up, but rejected this message. */
  ofMessage?: boolean;
};

/** Posts one notice, trying again after a fault that may pass. Returns why it did not arrive, without the URL's path. */
export async function post(url: URL, notice: Notice, patience = PATIENCE): Promise<Refusal | undefined> {
  // The notice may quote the webhook's own URL, which is a secret.
  const lines = notice.lines.map((line) => line.replaceAll(url.href, '[redacted]'));
  const body = JSON.stringify(slackMessage({ ...notice, lines }));
  for (let attempt = 0; ; attempt++) {
    const { status, retryAfterMs = 0, error } = await request(url, body, patience.timeoutMs);
    if (status && status < 300) return undefined;
    const mayPass = !status || status === 408 || status === 429 || status >= 500;
    const pause = patience.pausesMs[attempt];
    if (!mayPass || pause === undefined || retryAfterMs > MAX_RETRY_AFTER_MS) {
      const what = status ? `answered HTTP ${status}` : networkProblem(error);
      return { problem: `The webhook at ${url.host} ${what}.`, ofMessage: status === 400 || status === 413 };
    }
    await sleep(Math.max(pause, retryAfterMs));
  }
}

async function request(
  url: URL,
  body: string,
  timeoutMs: number,
): Promise<{ status?: number; retryAfterMs?: number; error?: unknown }> {
  // fetch refuses a URL with a user in it.
  const login = url.username && Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
  try {
    const response = await fetch(url.origin + url.pathname + url.search, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(login && { authorization: `Basic ${login}` }) },
      body,
      // No redirects: the message must go only to the host that the user named.
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    });
    await response.body?.cancel().catch(() => {});
    return { status: response.status, retryAfterMs: Number(response.headers.get('retry-after')) * 1000 || 0 };
  } catch (error) {
    return { error };
  }
}
