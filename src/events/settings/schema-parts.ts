import * as v from 'valibot';

/** A key that may be left out, with the text that editors show for it. */
export const option = (schema: v.GenericSchema, description: string): v.GenericSchema =>
  v.optional(v.pipe(schema, v.description(description)));

export const positive: v.GenericSchema<number> = v.pipe(v.number(), v.gtValue(0));
