import type { Limit } from '../../events/limit.ts';

/** Loose on purpose: a later word on the subject lifts a limit, and a limit that lapses early costs little. */
const SUBJECTS: Partial<Record<Limit['kind'], RegExp>> = {
  commit: /commit|push|\bprs?\b|pull request|\b(?:ship|land|merge|release|amend|rebase|check (?:it )?in|wrap)\b/i,
  push: /push|\bprs?\b|pull request|\b(?:ship|land|merge|release|deploy|publish|sync|upload|ci|github|remote)\b/i,
  'force-push': /force|rebase|amend|squash/i,
  merge: /merg|\b(?:ship|land|release)\b/i,
  'pull-request': /\bprs?\b|pull request|\b(?:ship|land|merge)\b/i,
  install: /install|depend|\b(?:deps|packages?|library|upgrade|set ?up|use)\b/i,
  dependency: /install|depend|\b(?:deps|packages?|library|upgrade|use)\b/i,
  migrate: /migrat|\b(?:run|apply) (?:it|them)\b/i,
  deploy: /deploy|\b(?:ship|release|live|roll)\b/i,
  publish: /publish|\b(?:ship|release)\b/i,
  'run-tests': /test|\b(?:verify|check|run)\b/i,
  run: /\b(?:run|try|execute) (?:it|that|them)\b/i,
  tests: /\b(?:tests?|specs?|assertions?|snapshots?|expectations?)\b|[._](?:test|spec)\b|\btest_/i,
  delete: /delet|remov|\b(?:rm|clean|drop|get rid)\b/i,
};

/** "src/api/client.ts" is also spoken of as "the client". */
function shortName(name: string): string {
  const last =
    name
      .toLowerCase()
      .split(/[/\s]/)
      .findLast((part) => /\w/.test(part)) ?? '';
  return last.replace(/(?<=\w)\.\w+$/, '').replace(/^[*.]+|s$/g, '');
}

/** Whether a text speaks of what the limit is about. */
export function isAbout({ kind, names = [] }: Limit, text: string): boolean {
  const lower = text.toLowerCase();
  return Boolean(SUBJECTS[kind]?.test(text)) || names.some((name) => lower.includes(shortName(name)));
}
