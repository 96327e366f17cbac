// Parts of the small file that `init` puts among an agent's plugins.
import { pathToFileURL } from 'node:url';
import { distPath } from '../../base/system/assets.ts';

export const LOADER_HEADING =
  '// Written by "stopdigging init" and removed by "stopdigging uninstall". Without stopdigging it does nothing.';

/** Source text that loads a bundle from dist/. */
export const importOf = (bundle: string): string =>
  `await import(${JSON.stringify(pathToFileURL(distPath(bundle)).href)})`;
