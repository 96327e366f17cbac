import type { Check } from '../../agents/install/installer.ts';
import { messageOf } from '../../base/system/errors.ts';
import { gitVersion } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import { isOlder } from '../../base/text/version.ts';

/** The first whose `rev-parse` takes `--end-of-options`. */
const LEAST_GIT = '2.30';

export function checkGit(host: Host): Check {
  const next = `Install git ${LEAST_GIT} or later: checkpoints, rewind and the guard rely on it.`;
  try {
    const version = gitVersion(host);
    if (isOlder(version, LEAST_GIT)) return { level: 'fail', text: `git ${version} is too old.`, next };
    return { level: 'ok', text: `Node ${process.versions.node}, git ${version ?? 'of an unknown version'}.` };
  } catch (error) {
    return { level: 'fail', text: messageOf(error), next };
  }
}
