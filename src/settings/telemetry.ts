// Not built yet.
export type TelemetrySettings = Record<string, never>;
