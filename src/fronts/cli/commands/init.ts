import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  applyInstall,
  INSTALLABLE,
  type Installable,
  isPresent,
  type Plan,
  planInstall,
  tooOld,
  unproven,
  versionsOf,
} from '../../../agents/install/install.ts';
import { readManifest } from '../../../agents/install/manifest.ts';
import { targetOf } from '../../../agents/install/target.ts';
import { distPath } from '../../../base/system/assets.ts';
import { UserError } from '../../../base/system/errors.ts';
import type { Host } from '../../../base/system/host.ts';
import { findProject } from '../../../base/system/project.ts';
import { listed, plain } from '../../../base/text/plain.ts';
import { checkGit } from '../../../remedies/doctor/git-check.ts';
import { READY_PROVIDERS } from '../../../watch/judge/choose.ts';
import { confirmed, onTerminal } from '../confirm.ts';
import { currentHost } from '../context.ts';
import { offerJudge } from '../init-judge.ts';
import { colors, print, wrap } from '../output.ts';
import { printEdits } from '../plan-view.ts';

type Options = { agent?: string[]; project?: boolean; mcp?: boolean; judge?: string; yes?: boolean };

const NAMES = INSTALLABLE.map(({ name }) => name);

function addAgent(name: string, earlier: string[] = []): string[] {
  if (!NAMES.includes(name)) throw new InvalidArgumentError(`The agents are ${listed(NAMES, 9)}.`);
  return [...earlier, name];
}

export function define(command: Command): void {
  command
    .option(
      '--agent <name>',
      `one of ${NAMES.join(', ')}; may be repeated (default: those that are installed)`,
      addAgent,
    )
    .option('--project', 'for this project only, in its own settings')
    .option('--mcp', 'also register the MCP server, by which an agent can say that it is blocked')
    .addOption(
      new Option('--judge <provider>', 'also turn on the judge, a second model, for all your projects').choices(
        READY_PROVIDERS,
      ),
    )
    .option('-y, --yes', 'do not ask; this alone never turns on the judge')
    .addHelpText(
      'after',
      `\nExamples:\n  stopdigging init\n  stopdigging init --agent ${NAMES[0]} --project --yes\n  stopdigging init --mcp --judge ${READY_PROVIDERS[0]}`,
    )
    .action(init);
}

async function init(options: Options): Promise<void> {
  const host = currentHost();
  const chosen = INSTALLABLE.filter(
    (installer) => options.agent?.includes(installer.name) ?? isPresent(installer, host),
  );
  if (chosen.length === 0) {
    throw new UserError(
      'No coding agent was found on this machine.',
      `Name the one that you will use (${NAMES.join(', ')}): stopdigging init --agent ${NAMES[0]}`,
    );
  }
  const root = options.project ? findProject(host).root : undefined;
  const recorded = readManifest(host).installs;
  const installs = chosen.map(({ name: agent }) => ({
    ...recorded.find((old) => old.agent === agent && old.root === root),
    agent,
    root,
    ...(options.mcp && { mcp: true }),
  }));
  const versions = await versionsOf(chosen, host);
  const plan = planInstall(host, installs, versions);
  const watched = chosen.filter((agent) => !tooOld(agent, versions));
  const isChanging = printEdits(plan.edits);
  if (isChanging && !(await agreed(host, plan, options))) return print('Nothing was changed.');
  applyInstall(host, plan);
  if (watched.length) printOutcome(watched, isChanging, options);
  for (const doubt of watched.flatMap((agent) => unproven(agent, versions) ?? [])) note(doubt);

  const left = chosen.flatMap((agent) => tooOld(agent, versions) ?? []).join(' ');
  const upgrade = `Upgrade, then run: ${commandOf(options)}`;
  if (left && (options.agent || watched.length === 0)) throw new UserError(left, upgrade);
  if (left) note(`${left} ${upgrade}`);
  const git = checkGit(host);
  if (git.level !== 'ok') note(`${git.text} ${git.next}`);
  const agents = watched.map(({ name }) => name);
  await offerJudge(host, { named: options.judge, mayAsk: !options.yes && onTerminal(), agents });
}

const note = (text: string): void => print(wrap(`${colors.yellow('Note:')} ${text}`, ''));

const commandOf = ({ agent = [], project, mcp, judge }: Options): string =>
  [
    'stopdigging init',
    ...agent.map((name) => `--agent ${name}`),
    ...(project ? ['--project'] : []),
    ...(mcp ? ['--mcp'] : []),
    ...(judge ? [`--judge ${judge}`] : []),
  ].join(' ');

function agreed(host: Host, { installs, edits }: Plan, options: Options): Promise<boolean> {
  for (const install of installs)
    print(colors.dim(`  hooks run: ${plain(targetOf(host, install).hookArgv.join(' '))}`));
  for (const label of edits.flatMap(({ kept }) => kept)) print(`  Your own ${label} stays.`);
  print();
  return confirmed('Make these changes?', options.yes, commandOf(options));
}

function printOutcome(watched: Installable[], hasChanged: boolean, { project, judge }: Options): void {
  const titles = listed(
    watched.map(({ title }) => title),
    9,
  );
  if (!hasChanged) {
    print(
      `stopdigging already watches ${titles}${judge ? '' : '; nothing to change'}. To prove it, run: stopdigging doctor`,
    );
    return;
  }
  print(`${colors.green('Done.')} stopdigging now watches ${titles}${project ? ' in this project' : ''}.`);
  for (const { title, afterInit } of watched) if (afterInit) print(wrap(`${title}: ${afterInit}`, '  '));
  if (/[\\/](_npx|dlx|bunx-[^\\/]*)[\\/]/.test(distPath('cli.js')))
    note(
      'the hooks run from a download cache, and go silent when it is cleared. Install stopdigging globally and run init again.',
    );
  print('Work as usual. To prove that the hooks fire, run: stopdigging doctor');
}
