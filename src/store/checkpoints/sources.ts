import { entriesIn, lookAt } from '../../base/system/files.ts';
import { isAbsolute, join } from '../../base/system/path.ts';
import type { Source } from '../../events/event.ts';

/** A folder with more entries than this is not counted: it is no one piece of data. */
const MAX_ENTRIES = 500;
/** Tools make these again, so nothing that came from them is an only copy. */
const REBUILT = /(?:^|\/)(?:\.git|node_modules|__pycache__|\.venv|\.cache|dist|build|target|coverage)(?:\/|$)/;

function countFiles(folder: string): number | undefined {
  let [files, seen] = [0, 0];
  for (const waiting = [folder]; waiting.length > 0; ) {
    const current = waiting.pop() as string;
    for (const entry of entriesIn(current)) {
      if (++seen > MAX_ENTRIES) return undefined;
      if (!entry.isDirectory()) files++;
      else if (!REBUILT.test(entry.name)) waiting.push(join(current, entry.name));
    }
  }
  return files;
}

/** How much is at a path now. `path` is relative to the project, or absolute. */
export function measureSource(root: string, path: string): Source | undefined {
  try {
    const full = isAbsolute(path) ? path : join(root, path);
    const stats = REBUILT.test(path) ? undefined : lookAt(full);
    if (!stats || !(stats.isFile() || stats.isDirectory())) return undefined;
    const born = Math.round(stats.birthtimeMs);
    if (stats.isFile()) return { path, born, bytes: stats.size };
    return { path, born, files: countFiles(full) ?? MAX_ENTRIES };
  } catch {
    return undefined;
  }
}
