import type { CheckKind } from '../../events/silencing.ts';

const WORDS: [CheckKind, RegExp][] = [
  [
    'lint',
    /lint|\b(?:ruff|flake8|clippy|rubocop|biome|vet|staticcheck|prettier|black|fmt|checkstyle|spotbugs|spotless|pmd|detekt|phpcs|credo|shellcheck|bandit|gosec|semgrep|audit|knip|analy[sz]e)(?![a-z])/i,
  ],
  [
    'types',
    /\b(?:tsc|tsgo|mypy|pyright|pyre|phpstan|psalm|srb|svelte-check|type[- _]?check(?:s|ing|er)?|types|type errors?|typescript)\b|\bTS\d{4}\b/i,
  ],
  [
    'tests',
    /\b(?:tests?|specs?|e2e|pytest|jest|vitest|mocha|rspec|phpunit|nextest|ctest|tox|playwright|cypress|coverage|unittest)\b/i,
  ],
];

/** The sorts of check that a command, a step's name or a sentence speaks of. */
export const kindsIn = (text: string): CheckKind[] =>
  WORDS.flatMap(([kind, words]) => (words.test(text) ? [kind] : []));

/** A build or a health check is a check too, of no one sort. */
export const namesCheck = (text: string): boolean =>
  kindsIn(text).length > 0 || /\b(?:build|compile|check|verify|validate|health\w*|smoke|scan)\b/i.test(text);
