import * as v from 'valibot';

// Not built yet.
export const notifySchema = v.strictObject({});
