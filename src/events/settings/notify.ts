export type NotifySettings = {
  desktop?: boolean;
  /** The URL of a Slack-compatible webhook. It is a secret, so no message or log may hold it. */
  webhook?: string;
  /** The environment variable that holds that URL. Where it is set, it wins. */
  webhookVariable?: string;
};

export const wantsWebhook = ({ webhook, webhookVariable }: NotifySettings): boolean =>
  Boolean(webhook || webhookVariable);
