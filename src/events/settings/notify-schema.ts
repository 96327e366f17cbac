import * as v from 'valibot';
import { option } from './schema-parts.ts';

// A failed check here would quote the value, which may be the secret URL. So the form is checked where it is used.
export const notifySchema = v.strictObject({
  desktop: option(v.boolean(), 'Raise a desktop notification. Default false.'),
  webhook: option(v.string(), 'The URL of a Slack-compatible webhook. In a shared file, use webhookVariable.'),
  webhookVariable: option(v.string(), "The name of the environment variable that holds the webhook's URL."),
});
