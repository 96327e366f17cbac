// The system on which the programs under test run. Under Wine it is not the one that runs the tests.
import { join, relative } from 'node:path';

/** Made by .ci/wine. */
export const WINE_PREFIX = process.env.STOPDIGGING_TEST_WINE_PREFIX;
export const WINE_DRIVE = WINE_PREFIX && join(WINE_PREFIX, 'drive_c');
export const ON_WINDOWS = Boolean(WINE_PREFIX) || process.platform === 'win32';

/** A file of the test's, as the programs under test name it. Any other word stays as it is. */
export function nativePath(path: string) {
  return WINE_DRIVE && path.startsWith(WINE_DRIVE) ? `C:\\${relative(WINE_DRIVE, path).replaceAll('/', '\\')}` : path;
}

/** The Node that runs the product. */
export const NODE = WINE_DRIVE ? join(WINE_DRIVE, 'Program Files/tools/node.exe') : process.execPath;
