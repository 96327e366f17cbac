import { join, resolve } from 'node:path';
import type { Host } from '../../base/system/host.ts';
import { readTextFile } from '../../base/system/text-file.ts';
import { asObject, type JsonObject, parseJson } from '../../base/text/json.ts';

/** A path from pi's settings or variables, in which it expands `~` itself. */
export const located = (path: string, { home }: Host, from: string): string =>
  resolve(
    from,
    path.replace(/^~(?=$|[\\/])/, () => home),
  );

export const homeDir = (host: Host): string => located(host.env.PI_CODING_AGENT_DIR || '~/.pi/agent', host, host.cwd);

/** Where pi keeps settings and extensions: a project's, or else the user's. */
export const configDir = (host: Host, root?: string): string => (root ? join(root, '.pi') : homeDir(host));

/** Empty where the file is missing, damaged or unreadable. */
export function objectIn(folder: string, name: string): JsonObject {
  try {
    return asObject(parseJson(readTextFile(join(folder, name)) ?? ''));
  } catch {
    return {};
  }
}
