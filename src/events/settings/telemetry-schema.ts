import * as v from 'valibot';
import { option } from './schema-parts.ts';

export const telemetrySchema = v.strictObject({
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
