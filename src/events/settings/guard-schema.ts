import * as v from 'valibot';
import { option } from './schema-parts.ts';

const text = v.pipe(v.string(), v.minLength(1), v.maxLength(300));

const rule = v.strictObject({
  command: v.pipe(
    text,
    v.description('The program, its subcommands and any options it must have. "a|b" is either; "*" is any text.'),
  ),
  would: v.pipe(text, v.description('Completes "This would …", as in "delete the tenant".')),
  unless: option(text, 'Arguments that make it harmless, with "|" between them.'),
  onlyProduction: option(v.boolean(), 'Hold it only where the target looks like production.'),
});

export const guardSchema = v.strictObject({
  protect: option(v.array(text), 'Globs of files that may not be deleted or gutted unasked. "!" in front exempts.'),
  rebuildable: option(v.array(text), 'Globs of files and folders that can be made again, so deleting them passes.'),
  rules: option(v.array(rule), 'More commands to hold.'),
});
