// Builds the web view's page into dist/web/. The names are fixed because the HTML report embeds the style sheet.
import { resolve } from 'node:path';
import { build } from 'vite';
import { isDescriptor } from '../options.mjs';

await build({
  configFile: false,
  envDir: false,
  root: 'src/fronts/web/client',
  logLevel: 'warn',
  // Test runs set NODE_ENV, which would otherwise give them another page than users get.
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact', development: false } },
  build: {
    outDir: resolve('dist/web'),
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    rolldownOptions: {
      // The page shows the agents' titles, and uses none of their parts.
      external: (_path, importer) => isDescriptor(importer),
      output: { entryFileNames: '[name].js', assetFileNames: '[name][extname]' },
    },
  },
});
