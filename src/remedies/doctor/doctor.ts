import {
  INSTALLABLE,
  type Installable,
  isPresent,
  placementsOf,
  readSettingsFile,
  tooOld,
  unproven,
  type Versions,
  versionsOf,
} from '../../agents/install/install.ts';
import type { Check, Placement } from '../../agents/install/installer.ts';
import { type Install, readManifest } from '../../agents/install/manifest.ts';
import { standing } from '../../agents/install/placing.ts';
import { firstTargetOf, targetOf } from '../../agents/install/target.ts';
import { understands } from '../../agents/install/versions.ts';
import { messageOf } from '../../base/system/errors.ts';
import { faultLogPath, faultsSince } from '../../base/system/faults.ts';
import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { ago, count } from '../../base/text/plain.ts';
import { listJournals } from '../../store/journal/journal.ts';
import { type LoadedSettings, projectSettingsPath } from '../../store/settings/load.ts';
import { notifyChecks } from '../../watch/notify/checks.ts';
import { isPaused } from '../../watch/pause.ts';
import { telemetryChecks } from '../../watch/telemetry/checks.ts';
import { checkGit } from './git-check.ts';
import { checkProtection, tryWriting } from './protection-checks.ts';
import { rehearse } from './rehearsal.ts';
import { checkResident } from './resident-checks.ts';

const FAULT_WINDOW_MS = 7 * 24 * 3600_000;
const MAX_FAULTS_SHOWN = 5;

export type Section = { title: string; checks: Check[] };

export async function diagnose(host: Host, project: Project, loaded: LoadedSettings): Promise<Section[]> {
  const agents: Section[] = [];
  let watched = 0;
  const versions = await versionsOf(INSTALLABLE, host);
  for (const installer of INSTALLABLE) {
    const checks = await checkAgent(installer, host, project, versions);
    const old = tooOld(installer, versions);
    if (checks) watched++;
    const unwatched: Check = {
      level: 'warn',
      text: old ?? 'Found, but not watched.',
      next: `${old ? 'Upgrade it, then run' : 'Run'}: stopdigging init --agent ${installer.name}`,
    };
    if (checks || isPresent(installer, host)) agents.push({ title: installer.title, checks: checks ?? [unwatched] });
  }
  if (watched === 0)
    agents.push({
      title: 'Agents',
      checks: [{ level: 'fail', text: 'No hooks are installed.', next: 'Run: stopdigging init' }],
    });
  const [notifications, telemetry] = await Promise.all([
    notifyChecks(host, project, loaded.settings),
    telemetryChecks(host, project, loaded.settings),
  ]);
  const exports = [
    { title: 'Notifications', checks: notifications },
    { title: 'Telemetry', checks: telemetry },
  ];
  return [
    { title: 'This machine', checks: checkMachine(host) },
    { title: 'This project', checks: checkProject(host, project, loaded) },
    ...agents,
    ...exports.filter(({ checks }) => checks.length > 0),
    { title: 'Faults in the last week', checks: checkFaults(host) },
  ];
}

function attempt(work: () => string, next: string): Check {
  try {
    return { level: 'ok', text: work() };
  } catch (error) {
    return { level: 'fail', text: messageOf(error), next };
  }
}

function checkMachine(host: Host): Check[] {
  const state = (): string => {
    tryWriting(host.stateDir);
    return `State is kept in ${host.stateDir}.`;
  };
  return [checkGit(host), attempt(state, `Make ${host.stateDir} writable, or set XDG_STATE_HOME.`)];
}

function checkProject(host: Host, project: Project, { settings, problems, unapproved }: LoadedSettings): Check[] {
  const checks = problems.map(
    (text): Check => ({ level: 'fail', text, next: 'Correct the file. Until then, hooks use the default.' }),
  );
  checks.push({ level: 'ok', text: `${project.root}, in ${settings.mode} mode.` });
  if (isPaused(project)) checks.push({ level: 'warn', text: 'Watching is paused.', next: 'Run: stopdigging resume' });
  checks.push(...checkProtection(host, project, settings.checkpoints));
  checks.push(...checkResident(host, project));
  if (unapproved) {
    const text = `${projectSettingsPath(project)} sets ${Object.keys(unapproved).join(' and ')}, which is ignored until you approve it.`;
    checks.push({ level: 'warn', text, next: 'Run: stopdigging trust' });
  }
  return checks;
}

/** Nothing where the agent has no hooks of ours. */
async function checkAgent(
  installer: Installable,
  host: Host,
  project: Project,
  versions: Versions,
): Promise<Check[] | undefined> {
  const { name: agent } = installer;
  const recorded = readManifest(host).installs;
  const checks: Check[] = [];
  for (const root of [undefined, project.root]) {
    const known = recorded.find((other) => other.agent === agent && other.root === root);
    checks.push(...checkInstall(installer, host, known ?? { agent, root }, Boolean(known), versions));
  }
  if (checks.length === 0) return undefined;
  const version = versions[agent];
  if (tooOld(installer, versions)) return checks;
  const doubt = unproven(installer, versions);
  const about = version
    ? `Version ${version}.`
    : `Its version is unknown. It needs ${installer.leastVersion} or later.`;
  checks.unshift(doubt ? { level: 'warn', text: doubt, next: 'Upgrade it.' } : { level: 'ok', text: about });
  checks.push(...((await installer.checks?.(host, project.root)) ?? []));
  const latest = listJournals(project).find((journal) => journal.agent === agent);
  const text = latest
    ? `The agent last called the hooks here ${ago(latest.modifiedAt)}.`
    : 'No session has been recorded in this project yet.';
  return [...checks, { level: 'ok', text }];
}

function checkInstall(
  installer: Installable,
  host: Host,
  install: Install,
  recorded: boolean,
  versions: Versions,
): Check[] {
  const init = `stopdigging init --agent ${install.agent}${install.root ? ' --project' : ''}`;
  const next = `Run: ${init}`;
  const placements = placementsOf(host, install);
  const found = new Map<Placement, ReturnType<typeof standing>>();
  for (const placement of placements) {
    const text = readSettingsFile(placement.path);
    try {
      found.set(placement, standing(text, placement));
    } catch (error) {
      if (!recorded && !text?.includes('stopdigging')) return [];
      return [{ level: 'fail', text: `${placement.path}: ${messageOf(error)}.`, next: 'Correct that file.' }];
    }
  }
  const where = placements[0]?.path;
  const having = (...wanted: string[]): Placement[] =>
    placements.filter((placement) => wanted.includes(found.get(placement) ?? ''));
  const isUnderstood = (placement: Placement): boolean => understands(installer, versions[install.agent], placement);
  const named = (some: Placement[]): string => [...new Set(some.map(({ label }) => label))].join(', ');

  const [there, old] = [having('present', 'outdated'), tooOld(installer, versions)];
  if (there.length === 0 && (!recorded || old)) return [];
  if (old) {
    const text = `${old} Our hooks may make it ignore the rest of ${where}, your own rules included.`;
    return [{ level: 'fail', text, next: `Upgrade it. Or, to take our hooks out, run: ${init}` }];
  }
  const missing = having('absent').filter(({ since }) => !since);
  if (missing.length) return [{ level: 'fail', text: `Missing from ${where}: ${named(missing)}.`, next }];

  // The agent has been upgraded or downgraded since `init`.
  const [gained, lost] = [having('absent').filter(isUnderstood), there.filter((one) => !isUnderstood(one))];
  const advice = [
    ...(gained.length ? [`This version could also use: ${named(gained)}.`] : []),
    ...(lost.length ? [`This version does not know: ${named(lost)}.`] : []),
  ].map((text): Check => ({ level: 'warn', text, next }));
  const proof = (command: string): Check =>
    attempt(() => `The hooks in ${where} ${rehearse(installer, host, command)}.`, next);
  const target = targetOf(host, install);
  if (having('outdated').length === 0) return [proof(target.hookCommand), ...advice];
  const first = firstTargetOf(host, install);
  const earlier = placementsOf(host, install, first).filter(({ path }) => path === where);
  if (earlier.some((placement) => standing(readSettingsFile(placement.path), placement) === 'outdated'))
    return [{ level: 'fail', text: `${where} runs another copy of stopdigging or of Node, or was edited.`, next }];
  const text = 'They come from an earlier version, or a file beside them does. Installing again makes them up to date.';
  return [proof(first.hookCommand), { level: 'warn', text, next }, ...advice];
}

function checkFaults(host: Host): Check[] {
  const kinds = new Map<string, { times: number; at: number }>();
  for (const { where, message, at } of faultsSince(host, Date.now() - FAULT_WINDOW_MS)) {
    const text = `${where}: ${message}`;
    kinds.set(text, { times: (kinds.get(text)?.times ?? 0) + 1, at });
  }
  if (kinds.size === 0) return [{ level: 'ok', text: 'None.' }];
  const latest = [...kinds].sort(([, a], [, b]) => b.at - a.at).slice(0, MAX_FAULTS_SHOWN);
  return latest.map(([text, { times, at }], index) => ({
    level: 'warn',
    text: `${text} (${count(times, 'time')}, last ${ago(at)})`,
    next: index === latest.length - 1 ? `The agent was not held up. The log is ${faultLogPath(host)}` : undefined,
  }));
}
