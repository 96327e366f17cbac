import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { readStart } from '../base/system/files.ts';
import { isKeyText, isSecretFile, KEY_FILE_BYTES } from '../base/text/secrets.ts';
import { Withholder } from '../store/journal/withhold.ts';

const MAX_ENV_FILES = 12;

function envFilesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter(
      (name) => (name.includes('env') || name.endsWith('.vars')) && isSecretFile(name),
    );
    return names.slice(0, MAX_ENV_FILES).map((name) => resolve(folder, name));
  } catch {
    return [];
  }
}

/** Knows the values of the project's env files, which a program or the agent may repeat, and key files by content. */
export function withholderIn(root: string, cwd: string): Withholder {
  const withholder = new Withholder((path) => isKeyText(readStart(resolve(cwd, path), KEY_FILE_BYTES)));
  for (const path of [...new Set([root, cwd])].flatMap(envFilesIn))
    withholder.known.learn(readStart(path, KEY_FILE_BYTES));
  return withholder;
}
