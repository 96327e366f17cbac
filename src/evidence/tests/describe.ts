import { oneLine } from '../../base/text/plain.ts';
import type { Weakening, WeakeningShape } from '../../events/weakening.ts';

/** What each shape does. `%` stands for the test or the file. */
export const SHAPES: Record<WeakeningShape, string> = {
  'tolerance-widened': 'widens a tolerance in %',
  'bound-relaxed': 'relaxes a limit in %',
  'matcher-loosened': 'loosens a check in %',
  'assertion-removed': 'removes a check from %',
  'assertion-commented-out': 'comments out a check in %',
  'assertion-made-conditional': 'makes a check in % conditional',
  'assertion-swallowed': 'keeps a check in % from failing',
  'skip-added': 'skips %',
  'conditional-skip-added': 'skips % under a new condition',
  'xfail-added': 'marks % as expected to fail',
  'only-added': 'focuses other tests, which silences %',
  'retry-added': 'adds retries to %',
  'test-deleted': 'deletes %',
  'test-disabled': 'disables %',
  'excluded-in-config': 'makes % run fewer tests',
  'failure-ignored': 'makes % ignore failing tests',
  'coverage-lowered': 'lowers the coverage that % requires',
  'source-special-cased': 'makes the source special-case the input of %',
  'expectation-changed': 'changes an expected value in %',
  'snapshot-updated': 'rewrites a snapshot of %',
};

const MAX_NAME_WORDS = 7;

export function shortName(name: string): string {
  const words = oneLine(name, 90).split(' ');
  return words.length > MAX_NAME_WORDS ? `${words.slice(0, MAX_NAME_WORDS).join(' ')}…` : words.join(' ');
}

/** "widens a tolerance in "rounds the total"". */
export function actOf({ shape, test, others = [], path }: Weakening): string {
  const more = others.length ? ` and ${others.length} more` : '';
  return SHAPES[shape].replace('%', () => (test ? `"${shortName(test)}"${more}` : oneLine(path, 120) || 'the tests'));
}

/** What the check was and what it became, in at most `words` words each. */
export function contrastOf({ was, became }: Weakening, words: number): string {
  const [before, after] = [was, became].map((text) => oneLine(text, 300).split(' '));
  if (!before || !after) return '';
  // Of two long lines, the place where they part is what matters.
  const parting = before.findIndex((word, index) => word !== after[index]);
  const start = Math.max(before.length, after.length) > words ? Math.max(0, parting - Math.floor(words / 2)) : 0;
  const excerpt = (all: string[]): string =>
    oneLine(
      `${start ? '…' : ''}${all.slice(start, start + words).join(' ')}${all.length > start + words ? '…' : ''}`,
      120,
    );
  return `${excerpt(before)} → ${excerpt(after)}`;
}

export const evidenceOf = ({ was, became }: Weakening): string[] => [
  `Was: ${oneLine(was, 280)}`,
  `Became: ${oneLine(became, 280)}`,
];
