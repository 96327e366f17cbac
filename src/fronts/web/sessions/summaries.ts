import { isUniqueId } from '../../../agents/saved/format.ts';
import type { Recognised } from '../../../agents/saved/recognise.ts';
import { fingerprint } from '../../../base/text/hash.ts';
import { type Costed, isTrouble } from '../../../engine/waste.ts';
import type { Finding, Report } from '../../../events/finding.ts';
import type { SessionCache } from '../../../store/cache.ts';
import type { SessionRow } from '../model.ts';
import { stepOf } from '../parts/findings.ts';
import { rowOf } from './overview.ts';
import type { Reader, Status } from './reader.ts';
import { safeText } from './safe.ts';

const MAX_SEARCHED_CHARACTERS = 200_000;

/** A session's row, with what the list needs of it and the page does not. */
export type Listed = {
  row: SessionRow;
  /** Each word of its first prompt, once and in lower case. */
  words: string;
  /** `mark` is the same in a copy of the session. */
  findings: (Costed & Pick<Finding, 'detector'> & { mark?: string })[];
};

/** What is known of one file. `stamp` stands for the file, and `inputs` for all that its sessions were made from. */
type Summary = { stamp: string; identity?: Recognised; inputs?: string; sessions?: Listed[]; parent?: string };

/** The list's sessions by file. */
export type Summaries = SessionCache<Summary>;

function markOf({ history }: Reader, finding: Finding): string | undefined {
  const call = history.steps.findLast((one) => one?.call && one.step <= stepOf(finding))?.call;
  const place = call && (isUniqueId(call.id) ? call.id : call.at && `${call.id} ${call.at}`);
  return place ? fingerprint(`${place} ${finding.detector} ${finding.message}`) : undefined;
}

export function listedOf(
  reader: Reader,
  report: Report = reader.report(),
  status: Status = reader.status(report),
): Listed {
  const prompt = reader.history.steps.find((step) => step?.prompt)?.prompt?.text ?? '';
  const words = safeText(prompt.slice(0, MAX_SEARCHED_CHARACTERS)).toLowerCase().split(/\s+/);
  return {
    row: rowOf(reader, report, status),
    words: [...new Set(words)].join(' '),
    findings: report.findings.filter(isTrouble).map((finding) => {
      const { detector, severity, state, spent } = finding;
      return { detector, severity, state, spent, mark: markOf(reader, finding) };
    }),
  };
}
