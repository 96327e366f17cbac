import { isAbsolute, relative, sep } from 'node:path';
import { readManifest } from '../../agents/install/manifest.ts';
import { MAX_RECORD_BYTES } from '../../agents/saved/bytes.ts';
import type { Host } from '../../base/system/host.ts';
import { count, duration, listed, oneLine } from '../../base/text/plain.ts';
import { handlingOf } from '../../engine/policy/handling.ts';
import { type Amount, sum, wasteOf } from '../../engine/waste.ts';
import { type Finding, isAlarm, SEVERITY_RANK } from '../../events/finding.ts';
import type { SavedReport } from '../../watch/scan/audit.ts';
import type { Store } from '../../watch/scan/find.ts';
import type { Scan } from '../../watch/scan/scan.ts';
import { ownSize, worstReportsFirst } from '../../watch/scan/totals.ts';
import { colors, formatFinding, severityLabel, wrap } from './output.ts';
import { localTime } from './scan-dates.ts';

const BRIEF = { sessions: 10, findings: 4, evidence: 4, files: 5 };

/** As short as it can be while a shell still finds it. */
function shownPath(path: string, { cwd, home }: Host): string {
  const below = (folder: string): string | undefined => {
    const rest = isAbsolute(path) ? relative(folder, path) : '..';
    return rest === '..' || rest.startsWith(`..${sep}`) || isAbsolute(rest) ? undefined : rest;
  };
  const inHome = below(home);
  return oneLine(below(cwd) || (inHome ? `~${sep}${inHome}` : path), 400);
}

function tokenCount(tokens: number): string {
  if (tokens < 10_000) return count(tokens, 'token');
  const [size, unit] = tokens < 999_500 ? [1e3, 'k'] : tokens < 999_500_000 ? [1e6, 'M'] : [1e9, 'B'];
  return `${Number((tokens / size).toPrecision(3))}${unit} tokens`;
}

const amounts = ({ calls = 0, tokens, ms = 0 }: Partial<Amount>): string =>
  listed([count(calls, 'call'), ...(tokens ? [tokenCount(tokens)] : []), ...(ms >= 1000 ? [duration(ms)] : [])]);

function findingLines(finding: Finding, all: boolean): string[] {
  const { onset, lastStep, spent, lane } = finding;
  const asides = [
    lane && `In subagent ${oneLine(lane, 60)}.`,
    spent && spent.calls > 1 && `From step ${onset} to step ${lastStep}: ${amounts(spent)}.`,
  ].filter(Boolean);
  return [
    formatFinding(finding, all ? Number.POSITIVE_INFINITY : BRIEF.evidence),
    ...(asides.length ? [`        ${asides.join(' ')}`] : []),
  ];
}

function sessionLines(report: SavedReport, host: Host, { all, brief }: Detail): string[] {
  const { agent, file = '', session, project, title, startedAt, toolCalls, tokens, inherited } = report;
  const gravest = report.findings.toSorted(
    (a, b) => SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity] || (b.spent?.calls ?? 0) - (a.spent?.calls ?? 0),
  );
  const shown = gravest.slice(0, brief ? BRIEF.findings : undefined).sort((a, b) => (a.step ?? 0) - (b.step ?? 0));
  const about = [
    agent,
    project && shownPath(project, { ...host, cwd: project }),
    startedAt && localTime(startedAt),
    amounts({ calls: toolCalls, tokens }),
    inherited && `shares ${count(inherited.toolCalls, 'call')} with another session`,
    !file.includes(session) && `session ${oneLine(session, 60)}`,
  ];
  return [
    colors.underline(shownPath(file, host)),
    ...(title ? [colors.bold(`  “${oneLine(title, 76)}”`)] : []),
    colors.dim(`  ${about.filter(Boolean).join(' · ')}`),
    ...shown.flatMap((finding) => ['', ...findingLines(finding, all)]),
    ...(gravest.length > shown.length
      ? ['', colors.dim(`  and ${count(gravest.length - shown.length, 'more finding')} (--all shows them)`)]
      : []),
    '',
  ];
}

function tally<Key>(keys: Key[]): [Key, number][] {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function summaryLines(reports: SavedReport[], all: boolean, isWatching: boolean): string[] {
  const findings = reports.flatMap((report) => report.findings);
  const alarms = findings.filter(isAlarm);
  const agents = tally(reports.map(({ agent }) => agent));
  const whose = agents.map(([agent, sessions]) => (agents.length > 1 ? `${sessions} ${agent}` : agent)).join(', ');
  const lines = [`Scanned ${count(reports.length, 'session')} (${whose}): ${amounts(sum(reports.map(ownSize)))}.`];
  const notes = findings.length - alarms.length;
  const noted = notes && !all ? colors.dim(` ${count(notes, 'note')} not shown (--all shows them).`) : '';
  if (alarms.length === 0) return [...lines, colors.green('No digging found.') + noted];

  const troubled = reports.filter((report) => report.findings.some(isAlarm));
  const grades = tally(alarms.map(({ severity }) => severity)).sort(([a], [b]) => SEVERITY_RANK[b] - SEVERITY_RANK[a]);
  const graded = grades.map(([severity, amount]) => `${amount} ${severityLabel(severity)}`).join(', ');
  const spent = sum(troubled.map((report) => wasteOf(report.findings)));
  lines.push(
    `${colors.bold(`${count(alarms.length, 'finding')} in ${count(troubled.length, 'session')}`)}: ${graded}.${noted}`,
  );
  if (spent.calls > 0) lines.push(`Spent after the trouble began: ${amounts(spent)}.`);
  lines.push('', colors.bold('What to do next'));
  for (const [detector, amount] of tally(alarms.map((finding) => finding.detector))) {
    lines.push(
      `  ${detector} ${colors.dim(`(${amount})`)}`,
      wrap(handlingOf({ detector }).nextStep ?? 'Read the steps that the finding cites.', '    '),
    );
  }
  return isWatching ? lines : [...lines, '', 'To catch this as it happens, run: stopdigging init'];
}

/** `all` adds notes and every line of evidence. `brief` keeps to the worst, for a scan of everything that a user has. */
export type Detail = {
  all: boolean;
  brief: boolean /** In the order of their files, and not worst first. */;
  byName?: boolean;
};

export function reportLines({ reports, repeated }: Scan, host: Host, detail: Detail): string[] {
  const own = reports.map((report) => ({
    ...report,
    findings: report.findings.filter((finding) => !repeated.has(finding)),
  }));
  const shown = own.map((report) => ({
    ...report,
    findings: report.findings.filter((finding) => detail.all || isAlarm(finding)),
  }));
  const troubled = worstReportsFirst(shown.filter(({ findings }) => findings.length > 0));
  if (detail.byName) troubled.sort((a, b) => (a.file ?? '').localeCompare(b.file ?? ''));
  const listedSessions = troubled.slice(0, detail.brief ? BRIEF.sessions : undefined);
  const more = troubled.length - listedSessions.length;
  return [
    ...listedSessions.flatMap((report) => sessionLines(report, host, detail)),
    ...(more > 0 ? [colors.dim(`And ${count(more, 'more session')} with findings (--all shows them).`), ''] : []),
    ...summaryLines(own, detail.all, readManifest(host).installs.length > 0),
  ];
}

/** What the scan could not read, so that a quiet report is never taken for a clean one. */
export function gapLines({ reports, skipped, faults }: Scan, host: Host): string[] {
  const others = skipped.filter(({ problem }) => !problem).map(({ path }) => shownPath(path, host));
  const damagedIn = ({ skippedRecords = 0, largeRecords = 0 }: SavedReport): number => skippedRecords - largeRecords;
  const gapped = reports.filter(damagedIn);
  const records = gapped.reduce((all, report) => all + damagedIn(report), 0);
  const oversized = reports.filter(({ largeRecords }) => largeRecords);
  const large = oversized.reduce((all, { largeRecords = 0 }) => all + largeRecords, 0);
  const files = (some: SavedReport[]): string =>
    listed([...new Set(some.map(({ file = '' }) => shownPath(file, host)))], 2);
  const empty = reports.filter(({ steps }) => !steps);
  const troubles = [
    ...skipped.flatMap(({ path, problem }) =>
      problem ? `Skipped ${shownPath(path, host)}, which cannot be read: ${oneLine(problem, 200)}` : [],
    ),
    ...faults.map(
      ({ path, message }) =>
        `A detector failed on ${shownPath(path, host)}, so findings may be missing: ${oneLine(message, 200)}`,
    ),
  ];
  return [
    others.length > 0 &&
      `Skipped ${count(others.length, 'file that is not a session', 'files that are not sessions')}: ${listed(others, 2)}.`,
    records > 0 && `Skipped ${count(records, 'damaged or unknown record')} in ${files(gapped)}.`,
    large > 0 &&
      `Skipped ${count(large, 'record')} in ${files(oversized)} as too large: the limit is ${MAX_RECORD_BYTES >> 20} MB.`,
    empty.length > 0 && `Found no prompt or call in ${count(empty.length, 'session')}: ${files(empty)}.`,
    ...troubles.slice(0, BRIEF.files),
    troubles.length > BRIEF.files && `And ${count(troubles.length - BRIEF.files, 'more file')} like those.`,
  ].filter((line) => line !== false);
}

export function nothingFoundLines(stores: Store[], host: Host): string[] {
  const first = stores.filter(({ agent }, index) => stores.findIndex((store) => store.agent === agent) === index);
  return [
    stores.length > 0
      ? 'Found no saved sessions. Looked in:'
      : 'Found no saved sessions: that agent has no fixed place for them.',
    ...first
      .sort((a, b) => (a.agent < b.agent ? -1 : 1))
      .map(({ agent, path }) => `  ${agent.padEnd(12)} ${shownPath(path, host)}`),
    '',
    'To scan files from elsewhere, run: stopdigging scan PATH',
    'To see what a report looks like, run: stopdigging scan --examples',
  ];
}
