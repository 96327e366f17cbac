// What a release stored must open whole in every later one. Never regenerate a fixture here: add one for a new version.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { readLedger } from '../src/remedies/prune/ledger.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { REPO, sandbox } from './support/sandbox.ts';

const FIXTURES = join(REPO, 'test/fixtures/stored');

/** A home after `init` for all four agents, a session that wrote b.txt and then looped, and `try --apply` on a.js. */
function restored(fixture: string) {
  const box = sandbox({
    'check.sh': 'echo "Error: no such table"; exit 1\n',
    'a.js': 'console.log(1);\n',
    'b.txt': 'agent\n',
  });
  const project = findProject(box.host);
  const filled = (text: string) =>
    text
      .replaceAll('{ROOT}', box.root)
      .replaceAll('{HOME}', box.home)
      .replaceAll('{PROJECT}', basename(project.stateDir));
  const files: Record<string, string | { base64: string }> = JSON.parse(readFileSync(join(FIXTURES, fixture), 'utf8'));
  for (const [path, content] of Object.entries(files))
    box.write({
      [join(box.home, filled(path))]:
        typeof content === 'string' ? filled(content) : Buffer.from(content.base64, 'base64'),
    });
  box.write({ [join(project.stateDir, 'checkpoints/refs/.keep')]: '' });
  return { box, project };
}

describe.each(readdirSync(FIXTURES))('%s', (fixture) => {
  test('the journal reads, goes on, and rewinds to its checkpoints', async () => {
    const { box } = restored(fixture);
    const agent = claudeHooks(box);
    expect(await agent.status()).toMatchObject({
      steps: 7,
      findings: [{ detector: 'repeat-loop', severity: 'warn', onset: 3 }],
      responses: [{ step: 7, action: 'nudge' }],
    });
    await agent.send('UserPromptSubmit', { prompt: 'Go on', prompt_id: 'later' });
    await agent.stop('It still fails.');
    expect(await agent.status()).toMatchObject({ steps: 8 });
    expect(await box.cli(['rewind', '--files-only', '--to', '2', '--yes'])).toMatchObject({ code: 0 });
    expect(box.read('b.txt')).toBe('start\n');
  });

  test('the ledger reads, and its change can be undone', async () => {
    const { box, project } = restored(fixture);
    expect(readLedger(project)).toMatchObject([{ verdict: 'drop', files: ['a.js'] }]);
    expect(await box.cli(['undo', '--yes'])).toMatchObject({ code: 0 });
    expect(box.read('a.js')).toBe('const idle = 0;\nconsole.log(1);\n');
  });

  test('its hooks name a file that is still there, and uninstall finds them all', async () => {
    const { box } = restored(fixture);
    const [, hook] =
      /\/opt\/stopdigging\/(\S+) claude-code/.exec(box.read(join(box.home, '.claude/settings.json'))) ?? [];
    expect(box.exists(join(REPO, hook))).toBe(true);
    expect(await box.cli(['uninstall', '--yes'])).toMatchObject({ code: 0 });
    expect(readdirSync(box.home).sort()).toEqual(['.config', '.local']);
  });
});

test("a project's state stays under the same name", () => {
  expect(basename(findProject({ ...sandbox().host, cwd: '/no/such/shop' }).stateDir)).toBe('shop-1l2s0va0mbl');
});
