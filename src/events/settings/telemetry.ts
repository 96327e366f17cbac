export type TelemetrySettings = {
  /** The base URL of an OTLP/HTTP receiver. With it, the environment's exporter variables are not used. */
  endpoint?: string;
  /** The environment variable that holds the headers, as `name=value,name=value`. */
  headersVariable?: string;
  /** `OTEL_*` variables for this export alone. They win over the environment's. */
  env?: Record<string, string>;
  /** Also send prompts, commands, output, code and paths. */
  content?: boolean;
  /** False keeps these settings for `scan --otlp` alone. */
  live?: boolean;
};

export const isLive = (telemetry: TelemetrySettings | undefined): boolean =>
  telemetry !== undefined && telemetry.live !== false;
