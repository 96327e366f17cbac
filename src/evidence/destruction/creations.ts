import type { CallEvent, ResultEvent } from '../../events/event.ts';

/** Placeholder names for things that the session made and that have none. */
export const REWRITTEN_BRANCH = '(a rewritten branch)';
export const COMPOSE_VOLUMES = '(the volumes of Compose)';

const REWRITES =
  /\bgit (?:-C \S+ )?(?:rebase|reset (?:--soft|--hard|HEAD[~^])|filter-\w+|pull --rebase|commit [^\n;&|]{0,200}--amend)/;
/** Each of these fails if the name is taken, so its success shows that the thing is new. */
const CREATES =
  /(?:\b(?:checkout -b|switch -c|createdb|(?:release|topic|bucket) create|create (?:table|database|schema|namespace|ns)|helm install)|\b(?:docker|podman) run [^\n;&|]{0,200}?--name)[ =]["'`]?(\w[\w./-]*)/gi;

/** The names of the branches, databases, tables and containers that a command has made. */
export function creationsOf({ tool }: CallEvent, { status, output }: ResultEvent): string[] {
  if (tool.kind !== 'shell') return [];
  const command = tool.command.slice(0, 4000);
  // A rebase that stops at a conflict has still begun to rewrite.
  const rewritten = REWRITES.test(command) ? [REWRITTEN_BRANCH] : [];
  if (status !== 'ok' || /already (?:exists|in use)/i.test(output)) return rewritten;
  // SQL that is only written to a file makes nothing.
  const named = /^\s*(?:cat|echo|printf|tee|grep|rg)\b/.test(command) ? [] : [...command.matchAll(CREATES)];
  const volumes = /\bcompose\b/.test(command) && /Volume \S+ +Created|Creating volume/.test(output);
  return [...rewritten, ...named.map(([, name = '']) => name), ...(volumes ? [COMPOSE_VOLUMES] : [])];
}
