import { UserError } from '../base/system/errors.ts';
import type { Project } from '../base/system/project.ts';
import { count, oneLine } from '../base/text/plain.ts';
import type { EngineState } from '../engine/engine.ts';
import { type Advice, advise } from '../engine/policy/advice.ts';
import { type Step, Timeline } from '../engine/timeline.ts';
import type { ResponseEvent } from '../events/event.ts';
import { DETECTOR_NAMES, type Finding, type Report } from '../events/finding.ts';
import type { Fact } from '../events/receipt.ts';
import type { Settings } from '../events/settings/settings.ts';
import {
  appendToJournal,
  type Header,
  type JournalFile,
  type JournalRecord,
  listJournals,
} from '../store/journal/journal.ts';
import { Follower } from './follower.ts';
import { headerIn, Replay } from './replay.ts';

/** A live session, replayed from its journal. */
export type Recorded = {
  journal: string;
  header: Header;
  records: JournalRecord[];
  steps: Step[];
  state: EngineState;
  report: Report;
  /** The facts of the latest turn. */
  receipt: Fact[];
  /** What the watchdog said, and after which step. */
  responses: (ResponseEvent & { step: number })[];
  advice?: Advice;
  /** Lines of the journal that could not be read. */
  damaged: number;
};

/** The journals that `--session` names by its id, or the start or end of it; without one, the latest. */
export function journalsCalled(project: Project, session?: string): JournalFile[] {
  const journals = listJournals(project);
  if (session === undefined) return journals.slice(0, 1);
  const exact = journals.filter(
    ({ name, path }) => name === session || (!/^[\w-]{1,80}$/.test(session) && headerIn(path)?.session === session),
  );
  return exact.length
    ? exact.slice(0, 1)
    : journals.filter(({ name }) => session && (name.startsWith(session) || name.endsWith(session)));
}

export function findJournal(project: Project, session?: string): JournalFile {
  const matches = journalsCalled(project, session);
  if (matches.length === 1) return matches[0] as JournalFile;
  const journals = listJournals(project);
  if (journals.length === 0) {
    throw new UserError(
      `No live session has been recorded in ${project.root}.`,
      'To watch the next one, run: stopdigging init. For past ones, run: stopdigging scan',
    );
  }
  const known = (matches.length ? matches : journals)
    .slice(0, 5)
    .map(({ name }) => `  stopdigging status --session ${name}`);
  const problem = matches.length ? `${count(matches.length, 'session')} match` : 'No session here is called';
  throw new UserError(`${problem} "${oneLine(session ?? '')}".`, `The latest are:\n${known.join('\n')}`);
}

const NO_DETECTORS = Object.fromEntries(DETECTOR_NAMES.map((name) => [name, 'off'] as const));

/** With `asWatched`, the findings are the hooks' own where they have kept them all, and no detector runs again. */
export function replay(project: Project, file: JournalFile, settings: Settings, { asWatched = false } = {}): Recorded {
  const { root } = project;
  const session = asWatched && (headerIn(file.path)?.session ?? file.name);
  const watched = session ? new Follower(file.path, { session, settings, root, onFault() {} }) : undefined;
  const known = watched?.state.trimmed ? undefined : watched?.state.engine.cases;
  const timeline = new Timeline();
  const read = new Replay(file, {
    root,
    settings: known ? { ...settings, detectors: NO_DETECTORS } : settings,
    onMoment: timeline.add,
  });
  const responses: Recorded['responses'] = [];
  for (const record of read.readOn())
    if (record.type === 'response') responses.push({ ...record, step: read.session.engine.state.steps });
  const { header, records, damaged } = read;
  const { state, receipt } = read.session.engine;
  if (known) state.cases = known;
  const report = read.report();
  const { steps, mistakes } = state;
  const advice = advise({ session: header.session, steps, mistakes, findings: report.findings });
  return {
    journal: file.path,
    header,
    records,
    steps: timeline.steps,
    state,
    report,
    receipt,
    responses,
    advice,
    damaged,
  };
}

const MAX_SESSIONS_SEARCHED = 30;

/** Records "this is intended" for a finding, named by its id, or by its detector where the latest session has one. */
export function allowFinding(project: Project, settings: Settings, wanted: string, session?: string): Finding[] {
  const first = findJournal(project, session);
  for (const file of session ? [first] : listJournals(project).slice(0, MAX_SESSIONS_SEARCHED)) {
    const { findings } = replay(project, file, settings).report;
    const byName = ({ detector, state, severity }: Finding): boolean =>
      detector === wanted && state === 'open' && severity !== 'note' && file.path === first.path;
    const matches = findings.filter((finding) => finding.id === wanted || byName(finding));
    appendToJournal(
      file.path,
      matches.map(({ id }) => ({ type: 'allow', at: Date.now(), finding: id })),
    );
    if (matches.length) return matches;
  }
  throw new UserError(
    `No finding in this project is called "${oneLine(wanted)}".`,
    'For the ids, run: stopdigging status',
  );
}
