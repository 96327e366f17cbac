import * as v from 'valibot';
import { JUDGING_AGENTS } from '../../agents/registry.ts';
import { DETECTOR_NAMES } from '../../events/finding.ts';
import type { PartialSettings } from '../../events/settings/settings.ts';

/** A key that may be left out, with the text that editors show for it. */
const option = (schema: v.GenericSchema, description: string): v.GenericSchema =>
  v.optional(v.pipe(schema, v.description(description)));

const positive: v.GenericSchema<number> = v.pipe(v.number(), v.gtValue(0));

const shortText = v.pipe(v.string(), v.minLength(1), v.maxLength(300));

const rule = v.strictObject({
  command: v.pipe(
    shortText,
    v.description('The program, its subcommands and any options it must have. "a|b" is either; "*" is any text.'),
  ),
  would: v.pipe(shortText, v.description('Completes "This would …", as in "delete the tenant".')),
  unless: option(shortText, 'Arguments that make it harmless, with "|" between them.'),
  onlyProduction: option(v.boolean(), 'Hold it only where the target looks like production.'),
});

const guardSchema = v.strictObject({
  protect: option(
    v.array(shortText),
    'Globs of files that may not be deleted or gutted unasked. "!" in front exempts.',
  ),
  rebuildable: option(
    v.array(shortText),
    'Globs of files and folders that can be made again, so deleting them passes.',
  ),
  rules: option(v.array(rule), 'More commands to hold.'),
});

const name = v.pipe(v.string(), v.minLength(1));
const whole = v.pipe(v.number(), v.integer(), v.minValue(1));

const common = {
  model: option(name, 'The model that judges.'),
  planModel: option(name, 'The reasoning model that `plan` asks.'),
  everySteps: option(whole, 'Also ask a routine question every so many steps. By default there is none.'),
  maxCalls: option(whole, 'Questions per session. Default 50.'),
  maxTokens: option(whole, 'Tokens per session, in and out. Default 250000.'),
  timeoutSeconds: option(positive, 'How long an answer may take. Default 60.'),
};

const server = {
  url: option(v.pipe(v.string(), v.regex(/^https?:\/\/\S+$/)), 'The base of the API, as in http://127.0.0.1:8080/v1.'),
  keyVariable: option(name, 'The name of the environment variable that holds the key. Never the key itself.'),
};

const judgeSchema = v.variant('provider', [
  v.strictObject({ provider: v.picklist(JUDGING_AGENTS.map((agent) => agent.name)), ...common }),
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

// A failed check here would quote the value, which may be the secret URL. So the form is checked where it is used.
const notifySchema = v.strictObject({
  desktop: option(v.boolean(), 'Raise a desktop notification. Default false.'),
  webhook: option(v.string(), 'The URL of a Slack-compatible webhook. In a shared file, use webhookVariable.'),
  webhookVariable: option(v.string(), "The name of the environment variable that holds the webhook's URL."),
});

const telemetrySchema = v.strictObject({
  endpoint: option(
    v.string(),
    'The base URL of an OTLP/HTTP receiver, as in http://127.0.0.1:4318. Default: OTEL_EXPORTER_OTLP_ENDPOINT.',
  ),
  headersVariable: option(
    v.string(),
    'The name of the environment variable that holds the headers, as name=value,name=value.',
  ),
  env: option(
    v.record(v.pipe(v.string(), v.regex(/^OTEL_[A-Z_]+$/)), v.string()),
    "OTEL_* variables for this export alone. They win over the environment's.",
  ),
  content: option(v.boolean(), 'Also send prompts, commands, output, code and paths, redacted. Default false.'),
  live: option(v.boolean(), 'Export live sessions. Default true; false keeps these settings for scan --otlp.'),
});

/** The source of settings.schema.json, and the check that every settings file goes through. */
export const settingsSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: option(v.literal(1), 'The version of this format.'),
  mode: option(
    v.picklist(['observe', 'assist', 'strict']),
    'observe never interferes; assist (the default) nudges once, then stops; strict stops at once.',
  ),
  unattended: option(
    v.union([v.boolean(), v.literal('auto')]),
    'Whether nobody is there to be asked. auto (the default): true where the agent runs headless.',
  ),
  detectors: option(
    v.record(v.picklist(DETECTOR_NAMES), v.picklist(['on', 'note', 'off'])),
    'Per detector: on (the default), note (journal only) or off.',
  ),
  hostilePrompts: option(
    v.picklist(['hold', 'rewrite', 'off']),
    'hold (the default) shows a calm version once; rewrite sends it instead, where the agent allows that.',
  ),
  guard: option(guardSchema, 'Additions to what is held as destructive.'),
  judge: option(judgeSchema, 'A second model that watches. Off until set.'),
  notify: option(notifySchema, 'Where a stop is announced. Off until set.'),
  telemetry: option(telemetrySchema, 'Export over OTLP. Off until set.'),
  checkpoints: option(
    v.strictObject({
      enabled: option(v.boolean(), 'Without checkpoints, files cannot be rewound. Default true.'),
      maxFileMegabytes: option(positive, 'Larger files are not saved. Default 5.'),
      deadlineMs: option(
        positive,
        'How long a hook waits for a checkpoint. A later one is finished in the background. Default 1500.',
      ),
    }),
    'The private record of the work tree.',
  ),
  retention: option(
    v.strictObject({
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
    const { issues } = v.safeParse(settingsSchema, { [key]: value });
    if (issues) problems.push(...issues.map(describe));
    else if (key !== '$schema' && key !== 'version') settings[key] = value;
  }
  return { settings, problems };
}

function describe(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  if (issue.expected === 'never') return `"${path}" is not a setting`;
  return issue.received === 'undefined'
    ? `"${path}" is missing`
    : `"${path}" should be ${issue.expected}, not ${issue.received}`;
}
