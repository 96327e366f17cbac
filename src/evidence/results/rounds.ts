import type { Reading } from './runners/runner.ts';

/** What a loop may echo for each round: "ok", "run 3: FAIL", or "7 pass" from `uniq -c`. */
const ECHOED = /^(?: *(\d{1,4}) |(?:[a-z]+ ?)?#?\d{1,4}\W{1,3})?(?:(pass(?:ed)?|ok)|fail(?:ed)?)(?: \d{1,4})?$/i;
const BY_PACKAGE = /\b(?:cargo|mvnw?|gradlew?|dotnet|turbo|nx|pnpm|tox|make|workspaces?)\b/;
const LABEL = /^(?:[A-Za-z]{1,12} )?#?\d{1,4}[:)] +(?==*\s?\d+ [a-z])/;

/** "run 3: 1 failed, 2 passed" as the runner printed it. */
export const withoutRoundLabel = (line: string): string => line.replace(LABEL, '');

/** Steady packages of one size, each with its own summary, give a list that repeats itself. */
const isPeriodic = (failed: number[]): boolean =>
  [2, 3, 4].some(
    (period) =>
      failed.length >= 2 * period &&
      failed.every((amount, index) => index < period || amount === failed[index - period]),
  );

/** How many tests failed in each round of a command that repeats one run. Undefined where the output does not tell. */
export function roundsIn(tests: Reading | undefined, lines: string[], command: string): number[] | undefined {
  if (!tests) return /echo [^;\n]{0,40}fail/i.test(command) ? echoedRounds(lines) : undefined;
  const ran = (tests.summaries ?? []).filter(({ passed, failed }) => passed + failed > 0);
  const rounds = ran.map(({ failed }) => failed);
  const isOneSuite = new Set(ran.map(({ passed, failed }) => passed + failed)).size === 1;
  const mayBePackages = BY_PACKAGE.test(command) && new Set(rounds).size > 1 && isPeriodic(rounds);
  return rounds.length > 2 && isOneSuite && !mayBePackages ? rounds : undefined;
}

function echoedRounds(lines: string[]): number[] | undefined {
  const rounds = lines.flatMap((line) => {
    const [whole, times = '1', passed] = ECHOED.exec(line) ?? [];
    return whole ? Array<number>(line.startsWith(' ') ? Math.min(Number(times), 100) : 1).fill(passed ? 0 : 1) : [];
  });
  return rounds.length > 2 ? rounds : undefined;
}
