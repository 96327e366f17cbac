import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A file that the build put in dist/. Every bundle sits directly in that folder; tests run from src/base/system/. */
export function distPath(...parts: string[]): string {
  const here = dirname(fileURLToPath(import.meta.url));
  return join(import.meta.url.endsWith('.ts') ? join(here, '../../../dist') : here, ...parts);
}

declare const STOPDIGGING_BUILD: string | undefined;

/** Changes with every change to the source. Caches carry it, so that no release trusts another's. */
export const BUILD_ID: string = typeof STOPDIGGING_BUILD === 'string' ? STOPDIGGING_BUILD : 'source';
