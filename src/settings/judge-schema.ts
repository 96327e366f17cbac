import * as v from 'valibot';

// Not built yet.
export const judgeSchema = v.strictObject({});
