// Writes settings.schema.json from the schema that checks settings files. A test fails where the two differ.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { COMMON } from './build/options.mjs';

const { outputFiles } = await build({
  ...COMMON,
  entryPoints: ['src/store/settings/schema.ts'],
  format: 'esm',
  write: false,
});
const { settingsSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
const schema = { title: 'stopdigging settings', ...settingsSchema.toJSONSchema({ target: 'draft-07' }) };
writeFileSync(process.argv[2] ?? 'settings.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
