import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A file that the build put in dist/. Every bundle sits directly in that folder; tests run from src/base/system/. */
export function distPath(...parts: string[]): string {
  const here = dirname(fileURLToPath(import.meta.url));
  return join(import.meta.url.endsWith('.ts') ? join(here, '../../../dist') : here, ...parts);
}
