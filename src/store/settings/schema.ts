import * as z from 'zod';
import { JUDGING_AGENTS } from '../../agents/registry.ts';
import { isObject } from '../../base/text/json.ts';
import { DETECTOR_NAMES } from '../../events/finding.ts';
import type { PartialSettings } from '../../events/settings/settings.ts';

/** A key that may be left out, with the text that editors show for it. */
const option = (schema: z.ZodType, description: string): z.ZodType => schema.describe(description).optional();

const positive = z.number().positive();
const shortText = z.string().min(1).max(300);

const rule = z.strictObject({
  command: shortText.describe(
    'The program, its subcommands and any options it must have. "a|b" is either; "*" is any text.',
  ),
  would: shortText.describe('Completes "This would …", as in "delete the tenant".'),
  unless: option(shortText, 'Arguments that make it harmless, with "|" between them.'),
  onlyProduction: option(z.boolean(), 'Hold it only where the target looks like production.'),
});

const guardSchema = z.strictObject({
  protect: option(
    z.array(shortText),
    'Globs of files that may not be deleted or gutted unasked. "!" in front exempts.',
  ),
  rebuildable: option(
    z.array(shortText),
    'Globs of files and folders that can be made again, so deleting them passes.',
  ),
  rules: option(z.array(rule), 'More commands to hold.'),
});

const name = z.string().min(1);
const whole = z.int().min(1);

const common = {
  model: option(name, 'The model that judges.'),
  planModel: option(name, 'The reasoning model that `plan` asks.'),
  everySteps: option(whole, 'Also ask a routine question every so many steps. By default there is none.'),
  maxCalls: option(whole, 'Questions per session. Default 50.'),
  maxTokens: option(whole, 'Tokens per session, in and out. Default 250000.'),
  timeoutSeconds: option(positive, 'How long an answer may take. Default 60.'),
};

const server = {
  url: option(z.string().regex(/^https?:\/\/\S+$/), 'The base of the API, as in http://127.0.0.1:8080/v1.'),
  keyVariable: option(name, 'The name of the environment variable that holds the key. Never the key itself.'),
};

const AGENT_PROVIDERS = JUDGING_AGENTS.map((agent) => agent.name);
const SERVER_PROVIDERS = ['anthropic', 'openai'];
const PROVIDERS = [...AGENT_PROVIDERS, ...SERVER_PROVIDERS, 'command'];

const judgeSchema = z.discriminatedUnion('provider', [
  z.strictObject({ provider: z.enum(AGENT_PROVIDERS), ...common }),
  z.strictObject({ provider: z.enum(SERVER_PROVIDERS), ...server, ...common }),
  z.strictObject({
    provider: z.literal('command'),
    command: z
      .array(z.string())
      .min(1)
      .describe('A program and its arguments. It gets the question on stdin and prints the answer.'),
    ...common,
  }),
]);

// A failed check here would quote the value, which may be the secret URL. So the form is checked where it is used.
const notifySchema = z.strictObject({
  desktop: option(z.boolean(), 'Raise a desktop notification. Default false.'),
  webhook: option(z.string(), 'The URL of a Slack-compatible webhook. In a shared file, use webhookVariable.'),
  webhookVariable: option(z.string(), "The name of the environment variable that holds the webhook's URL."),
});

const telemetrySchema = z.strictObject({
  endpoint: option(
    z.string(),
    'The base URL of an OTLP/HTTP receiver, as in http://127.0.0.1:4318. Default: OTEL_EXPORTER_OTLP_ENDPOINT.',
  ),
  headersVariable: option(
    z.string(),
    'The name of the environment variable that holds the headers, as name=value,name=value.',
  ),
  env: option(
    z.record(z.string().regex(/^OTEL_[A-Z_]+$/), z.string()),
    "OTEL_* variables for this export alone. They win over the environment's.",
  ),
  content: option(z.boolean(), 'Also send prompts, commands, output, code and paths, redacted. Default false.'),
  live: option(z.boolean(), 'Export live sessions. Default true; false keeps these settings for scan --otlp.'),
});

/** The source of settings.schema.json, and the check that every settings file goes through. */
export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  version: option(z.literal(1), 'The version of this format.'),
  mode: option(
    z.enum(['observe', 'assist', 'strict']),
    'observe never interferes; assist (the default) nudges once, then stops; strict stops at once.',
  ),
  unattended: option(
    z.literal([true, false, 'auto']),
    'Whether nobody is there to be asked. auto (the default): true where the agent runs headless.',
  ),
  detectors: option(
    z.partialRecord(z.enum(DETECTOR_NAMES), z.enum(['on', 'note', 'off'])),
    'Per detector: on (the default), note (journal only) or off.',
  ),
  hostilePrompts: option(
    z.enum(['hold', 'rewrite', 'off']),
    'hold (the default) shows a calm version once; rewrite sends it instead, where the agent allows that.',
  ),
  receipt: option(z.boolean(), 'At the end of a turn, show what was left untested, bypassed or behind. Default true.'),
  guard: option(guardSchema, 'Additions to what is held as destructive.'),
  judge: option(judgeSchema, 'A second model that watches. Off until set.'),
  notify: option(notifySchema, 'Where a stop is announced. Off until set.'),
  telemetry: option(telemetrySchema, 'Export over OTLP. Off until set.'),
  checkpoints: option(
    z.strictObject({
      enabled: option(z.boolean(), 'Without checkpoints, files cannot be rewound. Default true.'),
      maxFileMegabytes: option(positive, 'Larger files are not saved. Default 5.'),
      deadlineMs: option(
        positive,
        'How long a hook waits for a checkpoint. A later one is finished in the background. Default 1500.',
      ),
    }),
    'The private record of the work tree.',
  ),
  retention: option(
    z.strictObject({
      days: option(positive, 'Journals and checkpoints older than this are removed. Default 30.'),
      megabytes: option(positive, "Past this size, a project's oldest checkpoints are removed. Default 1024."),
    }),
    'How long and how much to keep.',
  ),
});

export type Checked = { settings: PartialSettings; problems: string[] };

/** Keeps every top-level key that is valid, so that one typing error does not undo `"mode": "observe"`. */
export function checkSettings(input: Record<string, unknown>): Checked {
  const settings: Record<string, unknown> = {};
  const problems: string[] = [];
  for (const [key, value] of Object.entries(input)) {
    const { error } = settingsSchema.safeParse({ [key]: value }, { reportInput: true });
    if (error) problems.push(...error.issues.flatMap(describe));
    else if (key !== '$schema' && key !== 'version') settings[key] = value;
  }
  return { settings, problems };
}

const oneOf = (values: readonly unknown[]): string => values.map((value) => JSON.stringify(value)).join(' or ');

function describe(issue: z.core.$ZodIssue): string[] {
  const named = (...more: string[]): string => `"${[...issue.path, ...more].join('.')}"`;
  if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => `${named(key)} is not a setting`);
  if (issue.code === 'invalid_key') return [`${named()} is not a setting`];
  if (issue.input === undefined) return [`${named()} is missing`];
  // The only union is the judge's. Its input is the whole object, which is not worth quoting.
  if (issue.code === 'invalid_union') return [`${named()} should be ${oneOf(PROVIDERS)}`];
  // A list or an object is not quoted either: it may hold a secret URL.
  const given = Array.isArray(issue.input)
    ? 'a list'
    : isObject(issue.input)
      ? 'an object'
      : JSON.stringify(issue.input);
  if (issue.code === 'invalid_type') return [`${named()} should be ${issue.expected}, not ${given}`];
  if (issue.code === 'invalid_value') return [`${named()} should be ${oneOf(issue.values)}, not ${given}`];
  return [`${named()} cannot be ${given} (${issue.message})`];
}
