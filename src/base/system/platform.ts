// Which system this is, and how it names its folders and variables. Its other differences are in path.ts, shell.ts,
// process-tree.ts, file-system.ts and letter-case.ts.
import { homedir, tmpdir } from 'node:os';

export type Env = Record<string, string | undefined>;

export const WINDOWS: boolean = process.platform === 'win32';

/** Windows ignores the case of a variable's name, and so does `process.env`, but a copy of it does not. */
export function variable(env: Env, name: string, windows: boolean = WINDOWS): string | undefined {
  if (!windows) return env[name];
  return env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

/** A copy in which a variable can be read or replaced by its usual name, in capitals. */
export const withUsualNames = (env: Env, windows: boolean = WINDOWS): Env =>
  Object.fromEntries(Object.entries(env).map(([name, value]) => [windows ? name.toUpperCase() : name, value]));

/** Git Bash may set a HOME of its own, which the agents ignore and a hook run by PowerShell never sees. */
export const homeFolder = (env: Env, windows: boolean = WINDOWS): string =>
  (windows && variable(env, 'USERPROFILE', true)) || env.HOME || env.USERPROFILE || homedir();

export const TEMP_VARIABLE: string = WINDOWS ? 'TEMP' : 'TMPDIR';

export const tempFolder = (env: Env): string => variable(env, TEMP_VARIABLE) || tmpdir();

/** The temporary folder of a user who has named none. */
export const systemTempFolder = (env: Env): string => (WINDOWS ? `${homeFolder(env)}/AppData/Local/Temp` : '/tmp');

/** What a program needs in order to start, and none of the user's other settings. */
export const bareEnvironment = (env: Env): Env =>
  Object.fromEntries(
    ['PATH', ...(WINDOWS ? ['PATHEXT', 'SystemRoot'] : [])].map((name) => [name, variable(env, name)]),
  );
