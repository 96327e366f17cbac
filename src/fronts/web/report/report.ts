import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { distPath } from '../../../base/system/assets.ts';
import type { Host } from '../../../base/system/host.ts';
import { homeRemover } from '../../../base/text/homes.ts';
import { cutOut } from '../../../base/text/secrets.ts';
import { causesOf, sum, wasteOf } from '../../../engine/waste.ts';
import { type Finding, isAlarm } from '../../../events/finding.ts';
import type { Settings } from '../../../events/settings/settings.ts';
import type { SavedReport } from '../../../watch/scan/audit.ts';
import { findSessions } from '../../../watch/scan/find.ts';
import { readSessions } from '../../../watch/scan/read.ts';
import type { Scan } from '../../../watch/scan/scan.ts';
import { ownSize } from '../../../watch/scan/totals.ts';
import type { Overview, StepDetail } from '../model.ts';
import { citedSteps, onsetOf, stepOf } from '../parts/findings.ts';
import { receiptsIn } from '../parts/rounds.tsx';
import { alarmsOf, overviewOf, shownFindings } from '../sessions/overview.ts';
import { safeLine } from '../sessions/safe.ts';
import { SavedReader } from '../sessions/saved-reader.ts';
import { stepDetail } from '../sessions/steps.ts';
import { toHtml } from './html.ts';
import { ReportBody, type ReportData } from './page.tsx';
import type { Entry } from './session.tsx';

/** These keep the file small enough to send. Every finding, and every step that one cites, is in it regardless. */
const CONTEXT = { sessions: 25, stepsEach: 30, stepsFromOnset: 4, stepsToEnd: 3 };

function stepsCited({ findings, faults, receipts, prompts }: Overview): number[] {
  const inRounds = faults.flatMap((story) =>
    story.rounds.flatMap(({ step, attempt }, index) => [
      step,
      attempt?.step ?? step,
      ...receiptsIn(story, index, receipts, prompts).map((receipt) => receipt.step),
    ]),
  );
  return [...findings.filter(isAlarm).flatMap(citedSteps), ...inRounds];
}

function stepsAround(findings: Finding[]): number[] {
  const steps = findings.filter(isAlarm).flatMap((finding) => {
    const [from, to] = [onsetOf(finding), stepOf(finding)];
    return Array.from({ length: to - from + 1 }, (_, index) => from + index).filter(
      (step) => step < from + CONTEXT.stepsFromOnset || step > to - CONTEXT.stepsToEnd,
    );
  });
  return [...new Set(steps)].slice(0, CONTEXT.stepsEach);
}

/** These steps in order, with any that hold their output. */
function detailsOf(reader: SavedReader, steps: number[]): StepDetail[] {
  const [wanted, details] = [new Set(steps), [] as StepDetail[]];
  for (const number of wanted) {
    const step = reader.history.steps[number - 1];
    const detail = step && stepDetail(reader, step);
    if (detail) details.push(detail);
    if (detail?.outputAt) wanted.add(detail.outputAt);
  }
  return details.sort((a, b) => a.step - b.step);
}

/** The report's own findings are kept: the judge may have added to them. */
async function detailOf(
  host: Host,
  settings: Settings,
  report: SavedReport,
  isFull: boolean,
): Promise<Entry['detail']> {
  for (const source of findSessions(host, { paths: [report.file ?? ''] }).sources) {
    for await (const session of readSessions(source)) {
      if (session.session !== report.session) continue;
      const reader = new SavedReader(session, settings);
      await reader.catchUp();
      const overview = overviewOf(reader, report);
      const steps = [...stepsCited(overview), ...(isFull ? stepsAround(overview.findings) : [])];
      const detail = { overview, isFull, steps: detailsOf(reader, steps) };
      // A value may be typed in a prompt before it is written to an env file.
      return withTexts(detail, (text) => cutOut(text, reader.secrets.spansIn(text)));
    }
  }
  return undefined;
}

/** Every text of the entries, changed. */
const withTexts = <Data>(data: Data, change: (text: string) => string): Data =>
  JSON.parse(JSON.stringify(data), (_, value) => (typeof value === 'string' ? change(value) : value));

function withoutHomes(entries: Entry[], home: string): Entry[] {
  const texts: string[] = [];
  withTexts(entries, (text) => {
    texts.push(text);
    return text;
  });
  return withTexts(entries, homeRemover(home, texts));
}

/** One page with no script and nothing to fetch. */
export async function htmlReport(host: Host, settings: Settings, { reports, repeated }: Scan): Promise<string> {
  const entries: Entry[] = [];
  for (const [index, report] of reports.entries()) {
    const { agent, session, title = '', project, toolCalls, tokens, findings, endedAt } = report;
    // A file that has gone since the scan costs its charts and steps, and nothing else.
    const detail = findings.some(isAlarm)
      ? await detailOf(host, settings, report, index < CONTEXT.sessions).catch(() => undefined)
      : undefined;
    entries.push({
      ...{ agent, toolCalls, tokens, detail },
      session: safeLine(session),
      title: detail?.overview.title ?? safeLine(title),
      project: project && safeLine(project, 400),
      findings: detail?.overview.findings ?? shownFindings(report, false),
      alarms: alarmsOf(findings),
      waste: wasteOf(findings),
      day: endedAt?.slice(0, 10),
    });
  }
  const own = reports.map(({ findings }) => findings.filter((finding) => !repeated.has(finding)));
  const data: ReportData = {
    entries: withoutHomes(entries, host.home),
    all: sum(reports.map(ownSize)),
    waste: sum(own.map(wasteOf)),
    causes: causesOf(own),
    day: new Date().toISOString().slice(0, 10),
  };
  const css = readFileSync(distPath('web', 'index.css'), 'utf8');
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-${createHash('sha256').update(css).digest('base64')}'`;
  return [
    '<!doctype html>',
    '<html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>Where the agents dug · stopdigging</title><style>${css}</style></head>`,
    `${toHtml(ReportBody(data))}</html>\n`,
  ].join('\n');
}
