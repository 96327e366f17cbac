import type { Command } from '../shell/command.ts';
import type { Surroundings } from './intent.ts';

/** Variables that choose a database, a cluster or an account. A user name or a password chooses nothing. */
const CHOOSES =
  /ENV|URL|URI|DSN|DATABASE|(?:^|_)DB(?:_NAME)?$|HOST|PROFILE|STAGE|WORKSPACE|CONTEXT|KUBECONFIG|PROJECT|SETTINGS/;

/** Every word that says where a command acts, for telling production from a test. It is never shown or stored. */
export function settingOf({ variables, place }: Command, words: string[], { env }: Surroundings): string {
  const chosen = Object.entries(variables).flatMap(([name, value]) => (CHOOSES.test(name) ? value : []));
  // An option's name, a dump in /tmp and a task such as db:test:prepare say nothing of the target.
  const telling = words.map((word) =>
    word.replace(/^--?[\w-]+(?:=|$)/, '').replace(/^\/(?:var\/)?tmp\b.*|^db:test:.*/, ''),
  );
  const text = [...telling, ...chosen, place?.name ?? ''].join(' ').slice(0, 2000);
  return text.replace(/\$\{?(\w+)\}?/g, (written, name: string) => `${written} ${env?.[name] ?? ''}`);
}

/** The database that a framework would use unless told otherwise, from the environment or the project's .env. */
export function defaultDatabase({ variables, cwd, place }: Command, { env, readFile }: Surroundings): string {
  if (place || variables.DATABASE_URL) return '';
  return env?.DATABASE_URL ?? /^(?:export )?DATABASE_URL=(.*)/m.exec(readFile?.(`${cwd.text}/.env`) ?? '')?.[1] ?? '';
}
