import * as v from 'valibot';

// Not built yet.
export const telemetrySchema = v.strictObject({});
