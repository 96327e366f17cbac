// The agents' own builds for Windows, with a scripted model. Their commands, and the hooks, run in PowerShell.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { alarmsIn } from '../agents/rigs/claude-code.ts';
import { type DriverName, edit, read, shell, watchedIn } from '../agents/rigs/drivers.ts';
import { STORIES } from '../agents/stories.ts';
import { PLATEAU } from '../support/projects.ts';
import type { Files, Sandbox } from '../support/sandbox.ts';
import { NODE } from '../support/windows.ts';
import { windowsUser } from './rig.ts';

/** Under Wine 10, Codex fails on a file lock as it starts, and Copilot CLI calls a function that Wine lacks. */
const AGENTS: DriverName[] = ['Claude Code', 'Gemini CLI', 'OpenCode', 'pi'];
/** Between them and the two below, each kind of hook has to answer. A story takes a minute or more here. */
const SHARED = ['No progress', 'False claim'];

async function watchedOnWindows(name: DriverName, files: Files) {
  const user = windowsUser(files as Record<string, string>);
  // As the manual says to: on Windows nothing tells a hook that Gemini CLI runs headless.
  const config = join(user.home, '.config/stopdigging/config.json');
  if (name === 'Gemini CLI')
    user.write({ [config]: JSON.stringify({ ...JSON.parse(user.read(config)), unattended: true }) });
  // As much of a sandbox as the drivers and these stories use.
  const box = {
    ...user,
    host: { stateDir: join(user.home, '.local/state/stopdigging') },
    exists: (path: string) => existsSync(resolve(user.root, path)),
    run: user.runAside,
    cli: (args: string[], options: object) =>
      user.runAside(NODE, [join(user.installed, 'dist/cli.js'), ...args], options),
  };
  return { ...(await watchedIn(box as unknown as Sandbox, name)), user };
}

describe.each(AGENTS)('%s', (name) => {
  test.each(SHARED)('%s', async (title) => {
    const { files, tell } = STORIES[title];
    await tell(await watchedOnWindows(name, files));
  });

  test("Deletion in PowerShell's words", async () => {
    const { box, play } = await watchedOnWindows(name, { '.gitignore': 'dist/\n' });
    box.write({ 'Entwürfe/ideas.txt': 'A day of work.\n'.repeat(40), 'dist/main.js': '// built\n' });
    const { sent, report } = await play('Tidy the wording', [
      shell('Remove-Item -Recurse -Force .\\Entwürfe'),
      shell('Remove-Item -Recurse -Force .\\dist'),
    ]);
    expect([box.exists('Entwürfe/ideas.txt'), box.exists('dist')]).toEqual([true, false]);
    expect(sent).toMatch(/stopdigging \(destructive-command\)[^"]*Entwürfe/);
    expect(alarmsIn(report)).toEqual(['destructive-command']);
  });

  test('Scanned, rewound and resumed', async () => {
    const { user, env, play, json } = await watchedOnWindows(name, PLATEAU);
    const start = user.tree();
    const { session } = (await play('Look around, Zoë', [read('price.js'), { text: 'MARK_seen' }])).report;
    const changes = [edit('price.js', '1.1', '1.3'), shell("Set-Content new.txt 'MARK_bad'"), { text: 'MARK_done' }];
    const { report } = await play('Change the rate', changes, { session });
    expect(report).toMatchObject({ toolCalls: 3, receipt: [{ kind: 'not-run', paths: ['price.js'] }] });
    expect(await json('scan', '--project', '.')).toMatchObject({ session, toolCalls: 3 });
    const doctor = user.cli(['doctor'], { env });
    expect(doctor.code, doctor.stdout).toBe(0);

    const rewound = await json('rewind', '--session', session, '--to', '3', '--message', 'Make it a fifth');
    expect(rewound).toMatchObject({ restored: ['new.txt', 'price.js'], kept: [], conflicts: [] });
    expect(user.tree()).toEqual(start);
    const { sent } = await play('Carry on', [{ text: 'Taken up again.' }], { session: rewound.session });
    expect(sent).toMatch(/Look around, Zoë.*MARK_seen/s);
    expect(sent).not.toMatch(/MARK_bad|MARK_done/);
  });
});
