import type { Host } from '../../base/system/host.ts';
import { fromNative } from '../../base/system/path.ts';
import { tempFolder, WINDOWS } from '../../base/system/platform.ts';
import { withDrive } from '../../base/text/paths.ts';

/** A path from a command's text, with the places that only the shell knows filled in. */
export function fromShell(path: string, { home, env }: Pick<Host, 'home' | 'env'>): string {
  const filled = fromNative(path).replace(/^~(?=\/|$)/, () => fromNative(home));
  // Git Bash shows the user's temporary folder as /tmp.
  return WINDOWS ? withDrive(filled).replace(/^\/tmp(?=\/|$)/, () => fromNative(tempFolder(env))) : filled;
}
