import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { WINDOWS } from '../../base/system/platform.ts';
import { withLocalProgram } from '../../base/system/shell.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { readTextFile } from '../../base/system/text-file.ts';
import { asObject, asText, parseJson } from '../../base/text/json.ts';
import { isAlarm } from '../../events/finding.ts';
import { type FlakyFinding, type FlakyOptions, findFlakes } from '../flaky/flaky.ts';

/** How the tests stand before any change. `problem` says why they could not be run. */
export type Baseline = {
  command?: string;
  runs: number;
  failing: FlakyFinding[];
  flaky: FlakyFinding[];
  problem?: string;
};

const MANAGERS = {
  'pnpm-lock.yaml': 'pnpm test',
  'yarn.lock': 'yarn test',
  'bun.lock': 'bun run test',
  'bun.lockb': 'bun run test',
};
const BY_FILE = {
  'go.mod': 'go test -count=1 ./...',
  'Cargo.toml': 'cargo test',
  mvnw: './mvnw test',
  'pom.xml': 'mvn test',
  gradlew: './gradlew cleanTest test',
  'build.gradle': 'gradle cleanTest test',
  'build.gradle.kts': 'gradle cleanTest test',
};

const OWN_PYTHONS = ['bin/python', 'Scripts/python.exe'].flatMap((path) => [`.venv/${path}`, `venv/${path}`]);

/** The usual test command of the project in the folder. `paths` are its files. */
export function findTestCommand({ cwd, env }: Host, paths: readonly string[]): string | undefined {
  const has = (name: string): boolean => existsSync(join(cwd, name));
  const read = (name: string): string => readTextFile(join(cwd, name)) ?? '';
  const pick = (table: Record<string, string>): string | undefined =>
    Object.entries(table).find(([name]) => has(name))?.[1];
  const script = asText(asObject(asObject(parseJson(read('package.json'))).scripts).test);
  if (script && !script.includes('no test specified')) return pick(MANAGERS) ?? 'npm test';
  const known = pick(BY_FILE) ?? (/^test *:/m.test(read('Makefile')) ? 'make test' : undefined);
  if (known) return withLocalProgram(known, env);
  if (paths.some((path) => /(?:^|\/)test_[^/]*\.py$|_test\.py$/.test(path))) {
    // On Windows, `python3` is often only a pointer to the Store.
    const installed = !WINDOWS && findProgram('python3', env) ? 'python3' : 'python';
    return withLocalProgram(`${OWN_PYTHONS.find(has) ?? installed} -m pytest`, env);
  }
  return paths.some((path) => /\.test\.[cm]?js$|^test\/.*\.[cm]?js$/.test(path)) ? 'node --test' : undefined;
}

/** Runs the tests in a scratch copy. Tests that cannot run are a fact for the plan, and no error. */
export async function takeBaseline(
  host: Host,
  command: string | undefined,
  options: Omit<FlakyOptions, 'command'>,
): Promise<Baseline> {
  const nothing = { command, runs: 0, failing: [], flaky: [] };
  if (!command) return nothing;
  try {
    const { findings, runs } = await findFlakes(host, { ...options, command: [command] });
    return { command, runs, failing: findings.filter((finding) => !isAlarm(finding)), flaky: findings.filter(isAlarm) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...nothing, problem: error.message };
  }
}
