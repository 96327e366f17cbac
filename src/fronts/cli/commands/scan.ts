import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { AGENTS } from '../../../agents/registry.ts';
import { distPath } from '../../../base/system/assets.ts';
import { UserError } from '../../../base/system/errors.ts';
import type { Host } from '../../../base/system/host.ts';
import { realPath } from '../../../base/system/project.ts';
import { count, listed, oneLine } from '../../../base/text/plain.ts';
import { SEVERITY_RANK } from '../../../events/finding.ts';
import { storesOf } from '../../../watch/scan/find.ts';
import { type Scan, type ScanOptions, scan } from '../../../watch/scan/scan.ts';
import { here } from '../context.ts';
import { colors, print, printError, printJson, wrap } from '../output.ts';
import { progressBar } from '../progress.ts';
import { parseWhen } from '../scan-dates.ts';
import type { ScanExtra } from '../scan-extra.ts';
import { scanHtml } from '../scan-html.ts';
import { scanJudge } from '../scan-judge.ts';
import { scanOtlp } from '../scan-otlp.ts';
import { gapLines, nothingFoundLines, reportLines } from '../scan-report.ts';

type Flags = {
  project?: string;
  since?: number;
  until?: number;
  agent?: string[];
  failOn?: 'warn' | 'stop';
  all?: boolean;
  examples?: boolean;
  orExamples?: boolean;
  json?: boolean;
};

/** In this order: what the judge finds belongs in the page and the export. */
const EXTRAS: ScanExtra<object>[] = [scanJudge, scanHtml, scanOtlp];

const AGENT_NAMES = AGENTS.map(({ name }) => name).sort();
const TITLES = AGENTS.map(({ title, records }) => (records ? `${title} (${records})` : title));

const HELP = `
${wrap(`It reads, by their content, the saved sessions of ${listed(TITLES, TITLES.length)}. Nothing leaves this machine unless an option below says so.`, '', 81)}

Examples:
  stopdigging scan                          every session of yours
  stopdigging scan --project . --since 7d   this project's, in the last week
  stopdigging scan runs/ --fail-on stop     a folder of them, in CI`;

export function define(command: Command): void {
  command
    .argument('[paths...]', "session files, or folders of them (default: each agent's own store)")
    .option('--project <folder>', 'only sessions that ran in this folder, or in a folder of this name')
    .option('--since <when>', 'only sessions active since a date (2026-03-31) or an age (12h, 7d, 2w)', (text) =>
      parseWhen(text, 'start'),
    )
    .option('--until <when>', 'only sessions active up to then, that day included', (text) => parseWhen(text, 'end'))
    .option('--agent <name>', 'only this agent; may be given again', addAgent)
    .addOption(new Option('--fail-on <severity>', 'exit 1 on a finding this grave or graver').choices(['warn', 'stop']))
    .option('--all', 'show every session, finding and line of evidence, and notes too')
    .option('--examples', 'scan the bundled examples')
    // For `npm start`.
    .addOption(new Option('--or-examples', 'scan the examples where there are no sessions').hideHelp())
    .option('--json', 'print one report per line')
    .addHelpText('after', HELP)
    .action(run);
  for (const extra of EXTRAS) extra.define(command);
}

function addAgent(name: string, earlier: string[] = []): string[] {
  if (!AGENT_NAMES.includes(name)) throw new InvalidArgumentError(`It should be one of ${AGENT_NAMES.join(', ')}.`);
  return [...earlier, name];
}

/** Agents save a folder's path with its links resolved, or as the user reached it. */
function projectsFor(given: string, host: Host): string[] {
  const folder = resolve(host.cwd, given);
  return existsSync(folder) || /[\\/]/.test(given) ? [given, folder, realPath(folder)] : [given];
}

function tuneForScanning(): void {
  // Nearly all that a scan allocates is garbage, and by default the heap may grow to four times what is live.
  setFlagsFromString('--heap-growing-percent=40');
  // The time is spread over thousands of functions and patterns. Node 20 optimises so many of them that its compiler
  // takes a third of the processor. Later versions do better unaided, and have other flags.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=300000 --regexp-tier-up-ticks=0');
}

async function scanWithProgress(host: Host, options: ScanOptions): Promise<Scan> {
  const bar = progressBar('Scanning, newest first');
  try {
    return await scan(host, {
      ...options,
      onProgress: ({ done, total, alarmed }) =>
        bar.update(done, total, alarmed ? `${count(alarmed, 'session')} with an alarm` : ''),
    });
  } finally {
    bar.clear();
  }
}

function examplesFolder(): string {
  const folder = distPath('../examples');
  if (existsSync(folder)) return folder;
  throw new UserError(
    `The examples are missing from ${folder}.`,
    'Install stopdigging again, or run: stopdigging scan PATH',
  );
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { since, until, agent: agents, json, all = false } = flags;
  if (flags.examples && paths.length > 0)
    throw new UserError('--examples takes no paths.', 'Run: stopdigging scan --examples');
  if (since !== undefined && until !== undefined && since > until)
    throw new UserError(
      '--since is later than --until, so no session could match.',
      'Swap them, or run: stopdigging scan --help',
    );
  const where = here();
  tuneForScanning();
  const { host, settings } = where;
  const options = {
    settings,
    since,
    until,
    agents,
    projects: flags.project ? projectsFor(flags.project, host) : undefined,
  };
  // With --json, stdout holds reports and nothing else.
  const tell = json ? printError : print;

  let result = await scanWithProgress(host, { ...options, paths: flags.examples ? [examplesFolder()] : paths });
  const fallsBack = Boolean(flags.orExamples) && paths.length + result.reports.length + result.filteredOut === 0;
  if (fallsBack) {
    for (const line of gapLines(result, host)) printError(line);
    result = await scanWithProgress(host, { ...options, paths: [examplesFolder()] });
  } else if (flags.orExamples && paths.length === 0) tell('These are your own saved sessions.\n');
  if (flags.examples || fallsBack) {
    tell(`${fallsBack ? 'You have no saved sessions yet, so these' : 'These'} are the bundled examples.`);
    tell('They were recorded from the real agent with a scripted model.\n');
    result.skipped = result.skipped.filter(({ problem }) => problem);
  }

  for (const extra of EXTRAS) await extra.run(result, flags, where);

  if (result.reports.length === 0) tell(emptyLines(result, paths, flags, host).join('\n'));
  else if (json) for (const report of result.reports) printJson(report);
  else
    print(
      reportLines(result, host, { all, brief: !all && paths.length === 0, byName: flags.examples || fallsBack }).join(
        '\n',
      ),
    );
  const gaps = gapLines(result, host);
  if (gaps.length > 0) tell(json ? gaps.join('\n') : `\n${colors.dim(gaps.join('\n'))}`);

  const limit = flags.failOn ? SEVERITY_RANK[flags.failOn] : Number.POSITIVE_INFINITY;
  if (result.reports.some(({ findings }) => findings.some(({ severity }) => SEVERITY_RANK[severity] >= limit)))
    process.exitCode = 1;
}

function emptyLines({ filteredOut }: Scan, paths: string[], flags: Flags, host: Host): string[] {
  if (filteredOut > 0)
    return ['There are saved sessions, but none that matches.', 'Widen or drop --project, --since or --until.'];
  if (paths.length === 0 && !flags.examples) return nothingFoundLines(storesOf(host, flags.agent), host);
  const whose = flags.agent ? ` of ${listed(flags.agent, 20)}` : '';
  return [
    `Found no saved sessions${whose} in ${oneLine(listed(paths), 400) || 'the examples'}.`,
    'For the formats, run: stopdigging scan --help',
  ];
}
