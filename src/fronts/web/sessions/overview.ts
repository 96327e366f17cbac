import type { Project } from '../../../base/system/project.ts';
import { fingerprint } from '../../../base/text/hash.ts';
import { type Advice, firstOpenFinding } from '../../../engine/policy/advice.ts';
import { handlingOf } from '../../../engine/policy/handling.ts';
import { isTrouble, wasteOf } from '../../../engine/waste.ts';
import { type Finding, isAlarm, type Report, SEVERITY_RANK } from '../../../events/finding.ts';
import type { FaultStory, Overview, Point, SessionRow, ShownFinding } from '../model.ts';
import { isShown } from '../parts/findings.ts';
import type { Reader, Status } from './reader.ts';
import { safeFinding, safeLine } from './safe.ts';

/** About one for every three pixels of a chart. */
const MAX_POINTS = 300;

export const projectKey = ({ root }: Project): string => fingerprint(root);

const isOpen = ({ state }: Finding): boolean => state === 'open';

/** Open ones first, then the gravest, then in the order that they began. */
const mostPressingFirst = (findings: Finding[]): Finding[] =>
  findings.toSorted(
    (a, b) =>
      Number(isShown(b)) - Number(isShown(a)) ||
      Number(isOpen(b)) - Number(isOpen(a)) ||
      SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity] ||
      (a.onset ?? 0) - (b.onset ?? 0),
  );

/** One for each detector. */
export const alarmsOf = (findings: Finding[]): SessionRow['alarms'] =>
  mostPressingFirst(findings.filter(isTrouble))
    .filter(({ detector }, index, all) => all.findIndex((other) => other.detector === detector) === index)
    .map((finding) => ({ detector: finding.detector, severity: finding.severity, open: isOpen(finding) }));

export const shownFindings = ({ findings, project }: Report, isWatched: boolean): ShownFinding[] =>
  mostPressingFirst(findings).map((finding) => ({
    ...safeFinding(finding, project),
    next: !isWatched && isAlarm(finding) ? handlingOf(finding).nextStep : undefined,
  }));

export function rowOf(reader: Reader, report: Report, status: Status): SessionRow {
  const line =
    status.line ?? (reader.watched && mostPressingFirst(report.findings.filter(isTrouble)).find(isOpen)?.message);
  return {
    key: reader.key,
    agent: safeLine(report.agent),
    session: safeLine(report.session),
    title: safeLine(report.title ?? ''),
    project: report.project && safeLine(report.project, 400),
    standing: status.standing,
    steps: report.steps ?? 0,
    toolCalls: report.toolCalls,
    tokens: report.tokens,
    waste: wasteOf(report.findings),
    activeAt: Date.parse(report.endedAt ?? '') || reader.modifiedAt,
    alarms: alarmsOf(report.findings),
    line: line && safeLine(line, 600),
  };
}

/** The value at evenly spaced steps and at the last, or nothing where it never leaves zero. */
function series(steps: number, next: (value: number, index: number) => number): Point[] {
  const stride = Math.ceil(steps / MAX_POINTS);
  const points: Point[] = [];
  for (let index = 0, value = 0; index < steps; index++) {
    value = next(value, index);
    if (index % stride === 0 || index === steps - 1) points.push([index + 1, value]);
  }
  return points.some(([, value]) => value) ? points : [];
}

function adviceOf({ remedy, reason }: Advice, { findings }: Report): Overview['advice'] {
  if (remedy === 'correct') return { text: `A plain correction should do, as ${reason}.` };
  if (remedy === 'start-over') return { text: `Starting over should work best: ${reason}.`, step: 1, fresh: true };
  return { text: `A rewind should work best: ${reason}.`, step: firstOpenFinding(findings)?.onset };
}

export function overviewOf(reader: Reader, report: Report = reader.report()): Overview {
  const status: Status = reader.status(report);
  const { steps, growth, tokens, runs } = reader.history;
  const findings = shownFindings(report, Boolean(reader.watched));
  const placeOf = (story: FaultStory): number => findings.findIndex(({ id }) => story.findings.includes(id));
  const prompts = steps.flatMap(({ step, prompt }) => (prompt ? step : []));
  return {
    ...rowOf(reader, report, status),
    startedAt: Date.parse(report.startedAt ?? '') || undefined,
    findings,
    faults: reader.history.faults().sort((a, b) => placeOf(a) - placeOf(b)),
    receipts: (report.receipts ?? []).map(({ step, facts }) => ({
      step,
      facts: facts.map((fact) => ({
        ...fact,
        message: safeLine(fact.message, 400),
        paths: fact.paths.map((path) => safeLine(path, 300)),
      })),
    })),
    live: Boolean(reader.watched),
    projectKey: reader.watched && projectKey(reader.watched.project),
    reading: reader.reading,
    revision: `${reader.revision} ${reader.modifiedAt}`,
    advice: status.advice && adviceOf(status.advice, report),
    notices: status.notices,
    size: series(steps.length, (lines, index) => lines + (growth[index] ?? 0)),
    usage: series(steps.length, (used, index) => tokens[index] ?? used),
    prompts,
    grid: runs.grid(report.findings),
  };
}
