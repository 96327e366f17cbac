import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, runGit } from '../../base/system/git.ts';
import type { Env } from '../../base/system/host.ts';
import { decodeText } from '../../base/text/encoding.ts';
import type { Sources } from '../../evidence/code/resolve.ts';
import { inspect } from '../../store/changes/work-tree.ts';

const MAX = { files: 20_000, fileBytes: 1_000_000 };
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|dist|target|venv|__pycache__|\.[^/]+)(?:\/|$)|\.min\.js$/;

function walk(root: string): string[] {
  const [files, folders] = [[] as string[], ['']];
  for (const folder of folders) {
    if (files.length + folders.length > MAX.files) break;
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true }))
        if (!NOT_OURS.test(entry.name))
          (entry.isDirectory() ? folders : files).push(folder ? `${folder}/${entry.name}` : entry.name);
    } catch {
      // A folder that cannot be read holds nothing for the plan.
    }
  }
  return files;
}

/** The files that git does not ignore. Links, large files and binary ones read as nothing. */
export function sourcesIn(root: string, env: Env): Sources {
  const listing = runGit(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root, env });
  const all = listing.status === 0 ? [...new Set(entriesOf(listing.stdout.toString()))] : walk(root);
  function read(path: string): string | undefined {
    try {
      const stats = inspect(root, path);
      const text =
        stats?.isFile() && stats.size <= MAX.fileBytes ? decodeText(readFileSync(join(root, path))) : undefined;
      return text?.includes('\0') ? undefined : text?.replace(/\r\n?/g, '\n');
    } catch {
      return undefined;
    }
  }
  return { paths: all.filter((path) => !NOT_OURS.test(path)).slice(0, MAX.files), read };
}
