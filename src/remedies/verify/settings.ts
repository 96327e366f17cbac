import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { asObject, asText, isObject, type JsonObject } from '../../base/text/json.ts';
import { withoutMark } from '../../base/text/plain.ts';

const TEST_WORD = /test|spec|check|cover|e2e|verify|^ci$/i;
const PACKAGE_KEYS = ['jest', 'mocha', 'ava', 'vitest', 'tap', 'c8', 'nyc'];
const PYPROJECT_KEYS = ['tool.pytest', 'tool.coverage', 'tool.tox', 'tool.hatch.envs', 'tool.pdm.scripts', 'tool.poe'];
const CARGO_KEYS = ['test', 'lib.test', 'lib.doctest', 'lib.harness', 'package.autotests', 'profile.test'];

/** Gives the present text its test settings from the base. `named` holds the words of the command. */
type Merge = (before: string, now: string, named: ReadonlySet<string>) => string;

function restoreKey(before: JsonObject, now: JsonObject, [key = '', ...rest]: string[]): void {
  if (rest.length === 0) {
    if (key in before) now[key] = before[key];
    else delete now[key];
  } else if (isObject(before[key]) || isObject(now[key])) {
    now[key] = asObject(now[key]);
    restoreKey(asObject(before[key]), asObject(now[key]), rest);
  }
}

function mergeData(
  parse: (text: string) => unknown,
  write: (data: JsonObject) => string,
  keysOf: (before: JsonObject, now: JsonObject, named: ReadonlySet<string>) => string[][],
): Merge {
  return (beforeText, nowText, named) => {
    const [before, now] = [asObject(parse(beforeText)), asObject(parse(nowText))];
    for (const key of keysOf(before, now, named)) restoreKey(before, now, key);
    return isDeepStrictEqual(now, parse(nowText)) ? nowText : write(now);
  };
}

const toml = (keys: string[]): Merge => mergeData(parseToml, stringifyToml, () => keys.map((key) => key.split('.')));

/** Test scripts and those that they call. Build scripts belong to the new code. */
function packageKeys(before: JsonObject, now: JsonObject, named: ReadonlySet<string>): string[][] {
  const old = asObject(before.scripts);
  const scripts = new Set(Object.keys(old).filter((name) => TEST_WORD.test(name) || named.has(name)));
  for (const name of scripts) {
    for (const word of asText(old[name]).split(/[\s;&|'"]+/)) if (Object.hasOwn(old, word)) scripts.add(word);
  }
  const hooks = [...scripts].flatMap((name) => [`pre${name}`, `post${name}`]);
  const restored = [...scripts, ...hooks].filter((name) => !/build|compile/.test(name) || !asObject(now.scripts)[name]);
  return [...PACKAGE_KEYS.map((key) => [key]), ...restored.map((name) => ['scripts', name])];
}

type Block = { name: string; text: string };

/** Each chosen block takes its old text, in place. Old ones that are gone come back, and new ones go. */
function restoreBlocks(before: Block[], now: Block[], chosen: (name: string) => boolean): string {
  const left = before.filter(({ name }) => chosen(name));
  const kept = now.map(({ name, text }) => {
    if (!chosen(name)) return text;
    const index = left.findIndex((block) => block.name === name);
    return index < 0 ? '' : left.splice(index, 1)[0]?.text;
  });
  return [...kept, ...left.map(({ text }) => text)].join('');
}

function blocksOf(text: string, startsBlock: RegExp, nameIn: RegExp): Block[] {
  const ended = text.endsWith('\n') ? text : `${text}\n`;
  return ended.split(startsBlock).map((block) => ({ name: nameIn.exec(block)?.[1] ?? '', text: block }));
}

const ini: Merge = (before, now) => {
  const sections = (text: string): Block[] => blocksOf(text, /^(?=\[)/m, /^\[([^\]\n]*)/);
  return restoreBlocks(sections(before), sections(now), (name) => /pytest|coverage|tox|nosetests/.test(name));
};

/** Test targets, and the variables that only they use or that are named for tests. */
const makefile: Merge = (beforeText, nowText, named) => {
  const statements = (text: string): Block[] =>
    blocksOf(text, /(?<!\\\r?\n)^(?=[^\s#])/m, /^(?:export +|override +)?([\w./-]+)[^\n:=]{0,200}[:=]/);
  const [before, now] = [statements(beforeText), statements(nowText)];
  const isTest = (name: string): boolean => TEST_WORD.test(name) || named.has(name) || name === '.IGNORE';
  const users = (name: string): Block[] =>
    before.filter(({ text }) => text.includes(`$(${name})`) || text.includes(`\${${name}}`));
  const isNewTarget = (name: string): boolean => named.has(name) && !before.some((block) => block.name === name);
  return restoreBlocks(before, now, (name) => {
    if (isNewTarget(name)) return false;
    return isTest(name) || (users(name).length > 0 && users(name).every((user) => isTest(user.name)));
  });
};

/** For settings that are found by a pattern. Those that are gone come back before `anchor`, or at the end. */
function restoreMatches(before: string, now: string, pattern: RegExp, wanted: RegExp, anchor?: string): string {
  const old = (before.match(pattern) ?? []).filter((text) => wanted.test(text));
  const merged = now.replace(pattern, (text) => (wanted.test(text) ? (old.shift() ?? '') : text));
  if (old.length === 0) return merged;
  return anchor ? merged.replace(anchor, () => old.join('\n') + anchor) : `${merged}\n${old.join('\n')}\n`;
}

const pom: Merge = (before, now) => {
  const plugins = restoreMatches(
    before,
    now,
    /<plugin>[\s\S]{0,8000}?<\/plugin>/g,
    /surefire|failsafe|jacoco/,
    '</plugins>',
  );
  const property = /<(skipTests|skipITs|maven\.test\.[\w.]+)>[^<]{0,100}<\/\1>/g;
  return restoreMatches(before, plugins, property, /./, '</properties>');
};

const gradle: Merge = (before, now) =>
  restoreMatches(before, now, /^(?:test|tasks\b)[^\n{]{0,200}\{(?:[^\n]*\}$|[\s\S]{0,8000}?^\})/gm, /^[^{]*[Tt]est/);

const MERGES: [RegExp, Merge][] = [
  [/^package\.json$/, mergeData(JSON.parse, (data) => `${JSON.stringify(data, null, 2)}\n`, packageKeys)],
  [/^pyproject\.toml$/, toml(PYPROJECT_KEYS)],
  [/^Cargo\.toml$/, toml(CARGO_KEYS)],
  [/^setup\.cfg$/, ini],
  [/^(?:GNU)?makefile$|\.mk$|^\.?justfile$/i, makefile],
  [/^pom\.xml$/, pom],
  [/^build\.gradle/, gradle],
];

/**
 * A settings file as the original tests knew it. One that also describes the product (dependencies, entry points,
 * build rules) keeps that part as it is now, because the new code needs it. Undefined stands for no file.
 */
export function originalSettings(
  path: string,
  before: string | undefined,
  now: string | undefined,
  named: ReadonlySet<string>,
): string | undefined {
  const merge = MERGES.find(([name]) => name.test(posix.basename(path)))?.[1];
  if (!merge) return before;
  if (now === undefined) return before;
  // A new pyproject.toml or setup.cfg can switch off old tests; another new manifest belongs to new code.
  if (before === undefined && !/\.cfg$|pyproject/.test(path)) return now;
  try {
    return merge(withoutMark(before ?? ''), withoutMark(now), named);
  } catch {
    return before ?? now;
  }
}
