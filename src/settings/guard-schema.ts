import * as v from 'valibot';

export const guardSchema = v.strictObject({ protect: v.optional(v.array(v.string())) });
