// The ways in which pi passes over an extension that is in its place.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { readIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { realPath } from '../../base/system/project.ts';
import { asArray, asObject, asText } from '../../base/text/json.ts';
import type { Check } from '../install/installer.ts';
import { configDir, homeDir, located, objectIn } from './home.ts';

export const OUR_EXTENSION = 'extensions/stopdigging.js';
const NAME = basename(OUR_EXTENSION);

const matches = (pattern: string, ...paths: string[]): boolean =>
  pattern !== '' && paths.some((path) => picomatch.isMatch(path, pattern));

/** `-PATH` beats `+PATH`, which beats `!PATTERN`. */
function switchedOff(host: Host, folder: string): Check | undefined {
  const ours = join(folder, OUR_EXTENSION);
  const rules = asArray(objectIn(folder, 'settings.json').extensions).map(asText);
  const naming = (sign: string): string | undefined =>
    rules.find((rule) => rule.startsWith(sign) && located(rule.slice(1), host, folder) === ours);
  const excluding = rules.find((rule) => rule.startsWith('!') && matches(rule.slice(1), OUR_EXTENSION, NAME, ours));
  const rule = naming('-') ?? (naming('+') ? undefined : excluding);
  if (!rule) return undefined;
  return {
    level: 'fail',
    text: `"${rule}" in ${join(folder, 'settings.json')} switches our extension off.`,
    next: 'Switch it on with: pi config',
  };
}

/** With one of these, pi takes the whole folder for a single extension. */
function hiddenByEntryPoint(extensions: string): Check | undefined {
  const listed = asArray(asObject(objectIn(extensions, 'package.json').pi).extensions)
    .map((path) => resolve(extensions, asText(path)))
    .filter(existsSync);
  if (listed.includes(join(extensions, NAME))) return undefined;
  const entry = listed.length
    ? 'package.json'
    : ['index.ts', 'index.js'].find((name) => existsSync(join(extensions, name)));
  if (!entry) return undefined;
  return {
    level: 'fail',
    text: `${join(extensions, entry)} keeps pi from loading the other files in that folder, ours among them.`,
    next: 'Move that extension into a folder of its own there.',
  };
}

/** The last line that matches decides. */
function ignored(extensions: string): Check | undefined {
  const decider = ['.gitignore', '.ignore', '.fdignore']
    .map((name) => join(extensions, name))
    .flatMap((path) => (readIfExists(path) ?? '').split('\n').map((line) => ({ path, line: line.trim() })))
    .findLast(({ line }) => matches(line.replace(/^!?\/?/, ''), NAME));
  if (!decider || decider.line.startsWith('!')) return undefined;
  return {
    level: 'fail',
    text: `"${decider.line}" in ${decider.path} keeps pi from loading our extension.`,
    next: `Add the line "!${NAME}" to that file. To keep ours out of git, ignore it from a folder further up.`,
  };
}

/** The decision for the nearest folder counts. */
function isTrusted(host: Host, root: string): boolean {
  const decisions = objectIn(homeDir(host), 'trust.json');
  for (let folder = realPath(root); ; folder = dirname(folder)) {
    const decision = decisions[folder];
    if (typeof decision === 'boolean') return decision;
    if (folder === dirname(folder)) return objectIn(homeDir(host), 'settings.json').defaultProjectTrust === 'always';
  }
}

const UNTRUSTED: Check = {
  level: 'warn',
  text: "pi loads a project's extension only in a folder that you have trusted, and its settings do not trust this one.",
  next: 'Start pi here and trust the folder when it asks, or with /trust.',
};

/** Nothing is wrong as long as one copy loads, the user's or the project's. */
export function checks(host: Host, root: string): Check[] {
  const obstacles = [homeDir(host), configDir(host, root)]
    .filter((folder) => existsSync(join(folder, OUR_EXTENSION)))
    .map((folder) => {
      const extensions = dirname(join(folder, OUR_EXTENSION));
      const untrusted = folder === homeDir(host) || isTrusted(host, root) ? undefined : UNTRUSTED;
      return switchedOff(host, folder) ?? hiddenByEntryPoint(extensions) ?? ignored(extensions) ?? untrusted;
    });
  return obstacles.every((obstacle) => obstacle !== undefined) ? obstacles : [];
}
