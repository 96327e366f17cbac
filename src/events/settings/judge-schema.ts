import * as v from 'valibot';
import { option, positive } from './schema-parts.ts';

const text = v.pipe(v.string(), v.minLength(1));
const whole = v.pipe(v.number(), v.integer(), v.minValue(1));

const common = {
  model: option(text, 'The model that judges.'),
  planModel: option(text, 'The reasoning model that `plan` asks.'),
  everySteps: option(whole, 'Steps between routine questions. Default 10.'),
  maxCalls: option(whole, 'Questions per session. Default 50.'),
  maxTokens: option(whole, 'Tokens per session, in and out. Default 250000.'),
  timeoutSeconds: option(positive, 'How long an answer may take. Default 60.'),
};

const server = {
  url: option(v.pipe(v.string(), v.regex(/^https?:\/\/\S+$/)), 'The base of the API, as in http://127.0.0.1:8080/v1.'),
  keyVariable: option(text, 'The name of the environment variable that holds the key. Never the key itself.'),
};

export const judgeSchema = v.variant('provider', [
  v.strictObject({ provider: v.picklist(['claude-code', 'codex']), ...common }),
  v.strictObject({ provider: v.picklist(['anthropic', 'openai']), ...server, ...common }),
  v.strictObject({
    provider: v.literal('command'),
    command: v.pipe(
      v.array(v.string()),
      v.minLength(1),
      v.description('A program and its arguments. It gets the question on stdin and prints the answer.'),
    ),
    ...common,
  }),
]);
