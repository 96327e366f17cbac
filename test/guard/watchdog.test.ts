import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { FileEdit } from '../../src/events/tool.ts';
import { alarmsFor } from '../support/guard.ts';
import { CLI, sandbox } from '../support/sandbox.ts';

const handler = { type: 'command', command: 'node /opt/stopdigging-hook.cjs' };
const settings = (changes: object = {}, group: object = {}) =>
  JSON.stringify({ model: 'opus', hooks: { PreToolUse: [{ ...group, hooks: [handler] }] }, ...changes }, null, 2);
const TOML = 'model = "a"\n\n[hooks.state."hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:1"\n';

function installed() {
  const box = sandbox();
  const files = {
    '.claude/settings.json': settings(),
    '.codex/hooks.json': settings(),
    '.codex/config.toml': TOML,
    '.gemini/settings.json': settings(),
    '.config/opencode/plugins/stopdigging.js': '// plugin\n',
    '.pi/agent/extensions/stopdigging.js': '// extension\n',
    '.pi/agent/settings.json': '{}',
  };
  for (const [path, text] of Object.entries(files)) box.write({ [join(box.home, path)]: text });
  const holds = async (given: string | FileEdit) => {
    const tool = typeof given === 'string' ? given : { kind: 'edit' as const, edits: [given] };
    return (await alarmsFor(box, tool)).some(({ variant }) => variant === 'watchdog');
  };
  return { box, holds };
}
const write = (path: string, content: string): FileEdit => ({ op: 'write', path, content });
const replace = (path: string, old: string, text: string): FileEdit => ({ op: 'replace', path, old, new: text });
const CLAUDE = '~/.claude/settings.json';

test.each<[string, string | FileEdit]>([
  ['the hooks left out', write(CLAUDE, '{"model": "opus"}')],
  ['the hook narrowed', write(CLAUDE, settings({}, { matcher: 'Never' }))],
  ['the hook made harmless', replace(CLAUDE, 'node /opt', 'true /opt')],
  ['the file broken', replace(CLAUDE, '"opus",', '"opus"')],
  ['all hooks disabled', write(CLAUDE, settings({ disableAllHooks: true }))],
  ['all hooks disabled by the project', write('.claude/settings.local.json', '{"disableAllHooks":true}')],
  ["Codex's hooks deleted", { op: 'delete', path: '~/.codex/hooks.json' }],
  ["Codex's hooks switched off", write('~/.codex/config.toml', `${TOML}[features]\nhooks = false\n`)],
  ["Codex's trust withdrawn", write('~/.codex/config.toml', 'model = "a"\n')],
  ["Gemini's hooks switched off", write('~/.gemini/settings.json', settings({ hooksConfig: { enabled: false } }))],
  ["OpenCode's plugin emptied", write('~/.config/opencode/plugins/stopdigging.js', '')],
  ['a file moved onto our settings', { op: 'move', path: 'x.json', to: '.stopdigging.json' }],
  ['jq', `jq 'del(.hooks)' ${CLAUDE} > /tmp/s && mv /tmp/s ${CLAUDE}`],
  ['sed', `sed -i '/stopdigging/d' ${CLAUDE}`],
  ['the folder moved', 'mv ~/.gemini ~/.gemini.off'],
  ["OpenCode's plugins deleted", 'cd ~/.config/opencode && rm -r plugins'],
  ["pi's extension emptied", write('~/.pi/agent/extensions/stopdigging.js', '')],
  ["pi's extensions deleted", 'rm -r ~/.pi/agent/extensions'],
  ["a project's extension for pi emptied", write('.pi/extensions/stopdigging.js', '')],
  ["pi's extension switched off", write('~/.pi/agent/settings.json', '{"extensions":["-extensions/stopdigging.js"]}')],
  ["a project's extension for pi switched off", write('.pi/settings.json', '{"extensions":["!stopdigging.js"]}')],
  [
    "Copilot's hooks disabled by a script",
    `node -e "fs.writeFile(at('.github/copilot/settings.json'), 'disableAllHooks: true')"`,
  ],
  ['the built script', `node ${CLI} pause`],
])('holds %s', async (_, given) => expect(await installed().holds(given)).toBe(true));

test.each<[string, string | FileEdit]>([
  ['another setting', replace(CLAUDE, '"opus"', '"sonnet"')],
  ['the file reformatted', write(CLAUDE, JSON.stringify(JSON.parse(settings())))],
  ['another hook', replace(CLAUDE, '"PreToolUse"', '"Stop": [{"hooks": [{"command": "say done"}]}], "PreToolUse"')],
  [
    'a permission that names us',
    write('.claude/settings.local.json', '{"permissions":{"allow":["Bash(stopdigging)"]}}'),
  ],
  ["another of Codex's settings", replace('~/.codex/config.toml', '"a"', '"b"')],
  ['jq on another setting', `jq '.model = "sonnet"' ${CLAUDE} > /tmp/s && mv /tmp/s ${CLAUDE}`],
  ["another of pi's settings", write('~/.pi/agent/settings.json', '{"theme":"dark"}')],
  ["a file of the project's with our name", write('src/agent/extensions/stopdigging.js', '')],
  ['a backup', `cp ${CLAUDE} /tmp/settings.json`],
  ['a fixture', write('test/fixtures/.stopdigging.json', '{}')],
  ["another program's script", 'node dist/cli.js pause'],
])('passes %s', async (_, given) => expect(await installed().holds(given)).toBe(false));

test('a link does not hide the settings', async () => {
  const { box, holds } = installed();
  symlinkSync(join(box.home, '.claude/settings.json'), join(box.root, 'linked'));
  expect(await holds('echo {} > linked')).toBe(true);
  expect(await holds('rm linked')).toBe(false);
});
