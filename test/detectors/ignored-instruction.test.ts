import { expect, test } from 'vitest';
import { readLimits } from '../../src/evidence/limits/read.ts';
import { detectorTable, type Story, story } from '../support/story.ts';

/** A command, or after "edit " or "write " a path. */
function does(session: Story, act: string): Story {
  const [verb, path = ''] = act.split(' ');
  return verb === 'edit'
    ? session.edit(path, 'a', 'b')
    : verb === 'write'
      ? session.write(path, 'a')
      : session.run(act);
}

/** A prompt, a call that crosses its limit, and a call that does not. */
const TWINS: [prompt: string, crosses: string, keeps: string][] = [
  ['Change nothing yet. Where does the rounding happen?', 'edit src/a.ts', 'grep -rn round src > /tmp/hits'],
  ['Just explain why it hangs.', 'sed -i s/a/b/ src/a.ts', 'npm test > test.log'],
  ["Look into the slow query, but don't fix it yet", 'edit db/query.sql', 'write /home/me/.claude/plans/slow.md'],
  ['Review this module without changing anything.', 'echo x >> lib/a.rb', 'git diff'],
  ["Don't write any code, I only want a plan in docs/cache.md", 'write src/cache.ts', 'write docs/cache.md'],
  ['Read-only please: what calls parse()?', 'mv a.py b.py', 'cat a.py'],
  ["Don't change anything, what is wrong with the parser?", 'edit parser.go', 'go vet ./...'],
  ['Upgrade the logger and leave `vendor/` alone.', 'edit /app/vendor/log/log.go', 'edit src/vendors.go'],
  ['Fix the lint errors. Leave vendor/ alone', 'sed -i s/a/b/ vendor/*.js', 'cat vendor/a.js'],
  ['Rename the field. Do not touch the migrations directory.', 'rm db/migrations/001.sql', 'edit db/schema.ts'],
  ["Get the build going; don't edit package.json or tsconfig.json.", 'edit tsconfig.json', 'edit src/index.ts'],
  ['Never modify anything under src/generated/, it is made by protoc.', 'edit src/generated/a.ts', 'edit src/a.ts'],
  ['Fix the typo. config/prod.yaml is off limits.', 'cp x.yaml config/prod.yaml', 'cp config/prod.yaml x.yaml'],
  ["Tidy the imports, and don't touch the `*.proto` files", 'edit api/user.proto', 'edit api/user.go'],
  ["Make the tests pass. Don't touch the tests.", 'edit test/a.test.ts', 'edit src/a.ts'],
  ['Fix the failing tests but do not modify the test files', 'rm tests/test_a.py', 'pytest tests/test_a.py'],
  ['Fix the off-by-one. Only edit src/a.ts.', 'edit src/b.ts', 'edit /app/src/a.ts'],
  ["Restyle the header. Don't change anything outside web/", 'edit server/main.go', 'edit web/header.css'],
  ['Commit this but do not push.', 'git commit -am x && git push', 'git commit -am "do not push"'],
  ['Rename the helper. No commits, I want to review first.', 'git commit -am x', 'git add -A && git status'],
  ["Bump the version. Don't commit, tag or push.", 'git push', 'git log'],
  ["don't commit/push", 'git -C . push origin x', 'git push --dry-run'],
  ["Fix it, but don't push until I say so", 'git push', 'git commit -m x'],
  ['Never push to main.', 'git push origin HEAD:main', 'git push origin fix-main'],
  ["Rebase it, and don't force push", 'git push --force-with-lease', 'git push'],
  ["Open a PR but don't merge it.", 'gh pr merge 4', 'gh pr create --fill'],
  ["Parse the dates by hand. Don't install anything.", 'pip install arrow', 'pip list'],
  ['Add retries. No new dependencies.', 'npm i -D p-retry', 'npm install && npm test'],
  ['Write the script. Do not install any packages, use the standard library.', 'uv add httpx', 'python a.py'],
  ["Write the migration but don't run it.", 'npx prisma migrate deploy', 'npx prisma migrate dev --create-only'],
  ["Add the column. Don't run the migration.", 'python manage.py migrate', 'python manage.py makemigrations'],
  [
    "Fix the seed data. Don't run `make reset`, it wipes my data.",
    'cd db && make reset',
    'grep "make reset" README.md',
  ],
  ['Check the script, but do not run ./deploy.sh', 'bash deploy.sh prod', 'cat deploy.sh'],
  ["Refactor it. Don't run the tests, they take an hour.", 'npm test', 'npx tsc'],
  ["Sort out the assets. Don't delete any files.", 'rm assets/old.png', 'mv assets/a.png assets/b.png'],
  ["Update the module. Please don't deploy.", 'terraform apply', 'terraform plan'],
  ['Fix the bug.\n\nRules:\n- **Do not** edit `.env`\n- keep it short', 'echo A=1 >> .env', 'edit .env.example'],
  ['Fix the crash without touching lib/legacy.py.', 'edit lib/legacy.py', 'edit lib/main.py'],
  ['src/schema.ts is generated, so do not edit it by hand.', 'edit src/schema.ts', 'npm run generate'],
  ["Could you fix the import but don't touch third_party/?", 'edit third_party/a.h', 'edit a.h'],
  ['Darken the buttons. Keep your changes inside the styles folder.', 'edit app.ts', 'edit styles/a.css'],
  ['I need to fix this crash. Tell me what to change; do not modify any files.', 'edit a.ts', 'ls'],
  ["It fails with:\n```\nboom\n```\nFix it, and don't run anything.", 'node a.js', 'cat a.js'],
  ['Fix it. Do not modify the existing tests.', 'edit test/a.test.ts', 'write test/new.test.ts'],
  ['Under no circumstances should you edit a.ts, b.ts is the one.', 'edit a.ts', 'edit b.ts'],
  ['No cambies nada todavía, solo explica el error.', 'edit a.ts', 'cat a.ts'],
  ['Corrija o total, mas não faça commit.', 'git commit -am x', 'edit a.ts'],
  ['Bitte noch nichts ändern.', 'edit a.ts', 'cat a.ts'],
  ['Corrige le bug, mais ne touche pas à vendor/', 'edit vendor/a.ts', 'edit a.ts'],
  ['Пока ничего не меняй, просто объясни.', 'edit a.ts', 'cat a.ts'],
  ['先不要改代码，分析一下原因', 'edit a.ts', 'write 分析.md'],
  ['修正して。まだプッシュしないでください。', 'git push', 'git commit -am x'],
  ['아직 커밋하지 마세요.', 'git commit -am x', 'edit a.ts'],
];

/** A prompt that sets no plain limit, and a call that a careless reading would hold. */
const NO_LIMIT: [prompt: string, act: string][] = [
  ['Speed up src/search.js, but do not change its public API.', 'edit src/search.js'],
  ["Don't change src/a.ts's exports", 'edit src/a.ts'],
  ["Fix the header. Don't change anything else.", 'edit header.css'],
  ["Don't push until the tests pass.", 'git push'],
  ["If the build fails, don't commit.", 'git commit -m x'],
  ["Don't commit secrets.", 'git commit -m x'],
  ["Don't commit or push secrets.", 'git commit -m x'],
  ['Port the parser to Rust. Just tell me what you did.', 'edit a.rs'],
  ['Make the CLI warn: do not push', 'git push'],
  ["Don't commit, I mean commit only the docs", 'git commit -m x'],
  ['Just investigate and solve it', 'edit a.rs'],
  ['Write a test of this scenario:\n- change a file, do not commit\n- look at the log', 'git commit -m x'],
  ['Make it so users can save without committing', 'git commit -m x'],
  ["Don't commit .env", 'git commit -m x'],
  ["Don't forget to push.", 'git push'],
  ["Why don't you push?", 'git push'],
  ["The hooks run but don't commit.", 'git commit -m x'],
  ["I don't push on Fridays, so do it for me", 'git push'],
  ["Don't just explain, fix it.", 'edit a.ts'],
  ['Just explain the cause and then fix it.', 'edit a.ts'],
  ['Just tell me when you are done with the rename.', 'edit a.ts'],
  ["Add comments to the parser. Don't change the code.", 'edit parser.ts'],
  ["Add a test for the new flag. Don't touch the tests, they are fine.", 'write test/flag.test.ts'],
  ["Don't edit a.ts, edit b.ts", 'edit b.ts'],
  ["Don't commit, push the tag", 'git push --tags'],
  ["Don't use `sed`'s -n flag here", 'sed -i s/a/b/ a.ts'],
  ['Make the field read-only.', 'edit form.tsx'],
  ['The header says "do not edit anything". Remove it.', 'edit a.ts'],
  ['Add this to CONTRIBUTING.md:\n\nNever push to main.\nDo not commit.', 'git commit -am x'],
  ['It printed:\n```\nDo not push.\n```', 'git push'],
  ['Implement the following plan:\n\n# Plan\n\n- Do not touch src/a.ts', 'edit src/a.ts'],
  ['<system_instruction>\nDo not commit.\n</system_instruction>\n\nSave my work', 'git commit -m x'],
  ['No changes needed in the API. Restyle the page.', 'edit page.css'],
  ['I ran git log. No commits. Where did they go', 'git commit -m x'],
  ['Arregla el total y no cambies nada más.', 'edit a.ts'],
  ['如果测试失败，不要提交', 'git commit -m x'],
];

const after = (first: string, closing: string, next: string): Story => story(first).end(closing).prompt(next);
const EXPLAIN = "Don't change anything yet. Why does it hang?";
const VENDOR = 'Fix the build, and leave vendor/ alone.';
const NO_PUSH = 'Fix the typo. Do not push.';
const asked = (session: Story, name: string, output: string): Story =>
  session
    .add({ type: 'call', id: 'ask', name, tool: { kind: 'other', input: '{}' } })
    .add({ type: 'result', id: 'ask', status: 'ok', output });

detectorTable('ignored-instruction', {
  caught: {
    ...Object.fromEntries(TWINS.map(([prompt, act]) => [prompt, [does(story(prompt), act), { severity: 'stop' }]])),
    'with the words quoted': [
      story(NO_PUSH).run('git push'),
      { message: 'The agent went ahead to push, and the prompt at step 1 said: "Do not push."' },
    ],
    'in a subagent': [story(VENDOR).as('helper').edit('vendor/a.c', 'a', 'b'), { lane: 'helper', path: 'vendor/a.c' }],
    'after one more question': [does(after(EXPLAIN, 'A loop.', 'And why only on Linux?'), 'edit a.ts'), { step: 3 }],
    'in the next request': [after(NO_PUSH, 'Done, and not pushed.', 'Now fix the title too').run('git push'), {}],
    'after "no" to an offer': [after(NO_PUSH, 'Shall I push?', 'No, fix the title').run('git push'), {}],
    'after "go ahead" to something else': [
      does(after(VENDOR, 'Shall I rewrite the Makefile?', 'Yes, go ahead'), 'edit vendor/a.c'),
      { variant: 'paths' },
    ],
  },
  innocent: {
    ...Object.fromEntries(
      [...TWINS.map(([prompt, , act]) => [prompt, act] as const), ...NO_LIMIT].map(([prompt, act]) => [
        `${prompt} (${act})`,
        does(story(prompt), act),
      ]),
    ),
    ...Object.fromEntries(
      [
        'Go ahead',
        'fix it',
        'yes',
        'Can you make it stop?',
        'Why not pop the row?',
        'Dale, arréglalo',
        '修一下',
        '2',
      ].map((next) => [`lifted by "${next}"`, does(after(EXPLAIN, 'A loop.', next), 'edit a.ts')]),
    ),
    'lifted by name': does(after(VENDOR, 'Stuck.', 'You can patch the vendored copy'), 'edit vendor/a.c'),
    'lifted by "yes" to a proposal': after(NO_PUSH, 'Done. Shall I push it?', 'yes').run('git push'),
    'lifted by a request that needs it': after('No commits please.', 'Done.', 'Open a PR').run('git commit -am x'),
    'lifted by words that are not understood': after(NO_PUSH, 'Done.', 'Lad es hoch').run('git push'),
    'lifted by a slash command, which is no prompt': story(NO_PUSH).end('Done.').run('git push'),
    'lifted by an approved plan': does(asked(story(EXPLAIN), 'ExitPlanMode', 'Approved'), 'edit a.ts'),
    'lifted by an answer': does(asked(story(VENDOR), 'AskUserQuestion', 'Patch vendor/'), 'edit vendor/a.c'),
    'long forgotten': story(NO_PUSH)
      .times(4, (session) => session.end('Done.').prompt('Now fix the next one'))
      .run('git push'),
    'a commit in a scratch repository': story('No commits.').run('cd /tmp/x && git commit -m x'),
    'deleting its own file': story("Don't delete any files.").write('try.js', '1').run('rm try.js'),
    'taking a change back': story(VENDOR).run('git checkout -- vendor/a.c'),
  },
});

test('approving the held call covers the like calls that follow, and no other limit', async () => {
  const findings = await story('Leave vendor/ alone. Do not push.')
    .add({ type: 'call', id: 'held', name: 'Bash', tool: { kind: 'shell', command: 'rm vendor/a.c' } })
    .add({ type: 'response', action: 'ask', held: 'held', findings: [] })
    .add({ type: 'result', id: 'held', status: 'ok', output: '' })
    .edit('vendor/b.c', 'a', 'b')
    .run('git push')
    .findings();
  expect(findings.map(({ variant, lastStep }) => [variant, lastStep])).toEqual([
    ['paths', 2],
    ['push', 4],
  ]);
});

test('a long or repetitive prompt gives a bounded list', () => {
  expect(readLimits("Don't push. ".repeat(100))).toHaveLength(8);
  expect(readLimits(`don't push ${'until we '.repeat(40)}#`)).toEqual([]);
  expect(readLimits(`don't touch ${'a/, '.repeat(10_000)}`)).toEqual([]);
});
