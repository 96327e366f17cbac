import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { distPath } from '../../../base/system/assets.ts';
import type { Host } from '../../../base/system/host.ts';
import { homeRemover } from '../../../base/text/homes.ts';
import { cutOut } from '../../../base/text/secrets.ts';
import { type Finding, isAlarm } from '../../../events/finding.ts';
import type { Settings } from '../../../events/settings/settings.ts';
import type { SavedReport } from '../../../watch/scan/audit.ts';
import { findSessions } from '../../../watch/scan/find.ts';
import { readSessions } from '../../../watch/scan/read.ts';
import type { Scan } from '../../../watch/scan/scan.ts';
import { ownSize, spentOn, sum } from '../../../watch/scan/totals.ts';
import { endOf, onsetOf } from '../parts/finding.tsx';
import { mostPressingFirst, overviewOf } from '../sessions/overview.ts';
import { safeFinding, safeLine } from '../sessions/safe.ts';
import { SavedReader } from '../sessions/saved-reader.ts';
import { stepDetail } from '../sessions/steps.ts';
import { toHtml } from './html.ts';
import { type Entry, ReportBody, type ReportData } from './page.tsx';

/** These keep the file small enough to send. Every finding is in it regardless. */
const DETAILED = { sessions: 25, stepsEach: 40, stepsFromOnset: 8, stepsToEnd: 4 };

/** Where each finding began, was found and was last seen. */
function stepsConcerned(findings: Finding[]): number[] {
  const steps = findings.filter(isAlarm).flatMap((finding) => {
    const [from, to] = [onsetOf(finding), endOf(finding)];
    return Array.from({ length: to - from + 1 }, (_, index) => from + index).filter(
      (step) => step < from + DETAILED.stepsFromOnset || step > to - DETAILED.stepsToEnd || step === finding.step,
    );
  });
  return [...new Set(steps)].slice(0, DETAILED.stepsEach).sort((a, b) => a - b);
}

/** The report's own findings are kept: the judge may have added to them. */
async function detailOf(host: Host, settings: Settings, report: SavedReport): Promise<Entry['detail']> {
  for (const source of findSessions(host, { paths: [report.file ?? ''] }).sources) {
    for await (const session of readSessions(source)) {
      if (session.session !== report.session) continue;
      const reader = new SavedReader(session, settings);
      await reader.catchUp();
      const overview = overviewOf(reader, report);
      const steps = stepsConcerned(overview.findings).flatMap((step) => reader.history.steps[step - 1] ?? []);
      const detail = { overview, steps: steps.map((step) => stepDetail(reader, step)) };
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
    const isDetailed = index < DETAILED.sessions && findings.some(isAlarm);
    // A file that has gone since the scan costs its charts and nothing else.
    const detail = isDetailed ? await detailOf(host, settings, report).catch(() => undefined) : undefined;
    entries.push({
      ...{ agent, toolCalls, tokens, detail },
      session: safeLine(session),
      title: detail?.overview.title ?? safeLine(title),
      project: project && safeLine(project, 400),
      findings:
        detail?.overview.findings ?? mostPressingFirst(findings).map((finding) => safeFinding(finding, project)),
      day: endedAt?.slice(0, 10),
    });
  }
  const data: ReportData = {
    entries: withoutHomes(entries, host.home),
    all: sum(reports.map(ownSize)),
    dug: sum(reports.map(({ findings }) => spentOn(findings.filter((finding) => !repeated.has(finding))))),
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
