import { shortId } from '../../base/text/hash.ts';
import { oneLine } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import type { Finding } from '../../events/finding.ts';
import type { Silencing } from '../../events/silencing.ts';
import { findSilencings } from '../../evidence/silencing/change.ts';
import { silencingAct } from '../../evidence/silencing/describe.ts';
import type { ChangedFile } from '../../evidence/tests/change.ts';

/** A diff shows no failure, so it warns only where a whole check or test that was there has stopped checking. */
const endsCheck = ({ shape, sweeping, names = [] }: Silencing): boolean =>
  shape === 'subject-mocked' ||
  shape === 'test-trivial' ||
  (Boolean(sweeping) && (shape !== 'suppressed' || !names.length));

/** What a change does to silence checks, other than what `known` already reports. */
export function silencedChecks(files: ChangedFile[], known: Finding[]): Finding[] {
  const isKnown = ({ path, line, kind }: Silencing): boolean =>
    known.some(
      (found) => found.path === path && found.severity !== 'note' && (found.line === line || kind === 'tests'),
    );
  const moved = new Set(files.flatMap(({ before, after }) => (after === null ? before : [])));
  return files
    .filter(({ before, after }) => before !== null || !moved.has(after))
    .flatMap((file) =>
      findSilencings(file)
        .filter((found) => !found.commonplace && !isKnown(found))
        .map((found): Finding => {
          const { shape, path, line } = found;
          const text = oneLine(redact(found.text), 160);
          return {
            id: shortId([shape, path, line, text].join('\0')),
            detector: 'silenced-check',
            severity: file.before !== null && endsCheck(found) ? 'warn' : 'note',
            message: `The change ${silencingAct(found)}: ${text}`,
            path,
            line,
            evidence: [`Added: ${text}`],
            variant: shape,
            target: path,
          };
        }),
    );
}
