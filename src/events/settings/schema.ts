import * as v from 'valibot';
import { DETECTOR_NAMES } from '../finding.ts';
import { guardSchema } from './guard-schema.ts';
import { judgeSchema } from './judge-schema.ts';
import { notifySchema } from './notify-schema.ts';
import { option, positive } from './schema-parts.ts';
import type { PartialSettings } from './settings.ts';
import { telemetrySchema } from './telemetry-schema.ts';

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
      deadlineMs: option(positive, 'A checkpoint that takes longer is skipped. Default 1500.'),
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
