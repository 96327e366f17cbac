import { isAbsolute, join } from 'node:path';
import { type Env, homeFolder } from './platform.ts';

export type { Env };

/** The folders and environment of this run. Entry points make one and pass it down, so nothing else reads `process.env`. */
export type Host = {
  cwd: string;
  home: string;
  env: Env;
  /** `$XDG_STATE_HOME/stopdigging`. */
  stateDir: string;
  /** `$XDG_CONFIG_HOME/stopdigging`. */
  configDir: string;
};

export function hostFrom(env: Env, cwd: string): Host {
  const home = homeFolder(env);
  // The XDG specification says to ignore a relative path.
  const base = (value: string | undefined, fallback: string): string =>
    join(value && isAbsolute(value) ? value : join(home, fallback), 'stopdigging');
  return {
    cwd,
    home,
    env,
    stateDir: base(env.XDG_STATE_HOME, '.local/state'),
    configDir: base(env.XDG_CONFIG_HOME, '.config'),
  };
}
