import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { applyInstall, planInstall } from '../../src/agents/install/install.ts';
import { addBlock, removeBlock } from '../../src/agents/install/toml-block.ts';
import { parseJsonFile } from '../../src/base/text/json-file.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

const THEIRS = '{ "hooks": [{ "type": "command", "command": "their-hook" }] }';
const CONFIG_TOML = '# mine\nmodel = "x"\n\n[mcp_servers.theirs]\ncommand = "theirs"';
const USERS_FILES: Record<string, Record<string, string>> = {
  codex: { '.codex/hooks.json': `{\n  "hooks": { "Stop": [${THEIRS}] }\n}\n`, '.codex/config.toml': CONFIG_TOML },
  'gemini-cli': { '.gemini/settings.json': `{\n\t// mine\n\t"hooks": { "AfterTool": [${THEIRS}] } /* too */\n}` },
  'copilot-cli': {
    '.copilot/mcp-config.json': '{\n  "mcpServers": { "mine": { "command": "theirs" } }\n}\n',
    '.copilot/hooks/theirs.json': '{ "hooks": { "agentStop": [{ "bash": "their-hook" }] } }',
  },
  opencode: {
    '.config/opencode/opencode.jsonc': '{\r\n  // mine\r\n  "model": "x",\r\n}\r\n',
    '.config/opencode/plugins/theirs.js': '',
  },
  pi: {
    '.pi/agent/mcp.json': '{\n  "mcpServers": { "mine": { "command": "x" } }\n}\n',
    '.pi/agent/extensions/theirs.js': '',
  },
};
const AGENTS = Object.keys(USERS_FILES);

/** With no agent on the PATH, so that none of the machine's own is started. */
const cli = (box: Sandbox, args: string[], env = {}) => box.cli(args, { env: { PATH: '/usr/bin:/bin', ...env } });
const filesIn = (box: Sandbox, folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .map((entry) => [join(entry.parentPath, entry.name), entry.isFile()] as const)
      .filter(([path]) => !/\/\.(?:git|local)(?:\/|$)/.test(path))
      .map(([path, isFile]) => [path, isFile && box.read(path)]),
  );
const inHome = (box: Sandbox, files: Record<string, string>) =>
  box.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [join(box.home, path), text])));
const installWithMcp = (box: Sandbox, agent: string) =>
  applyInstall(box.host, planInstall(box.host, [{ agent, mcp: true }]));

test.each(AGENTS)(
  '%s: init finds it and keeps what is there, doctor proves the hook, uninstall gives every byte back',
  async (agent) => {
    const box = sandbox();
    inHome(box, USERS_FILES[agent]);
    const before = filesIn(box, box.dir);
    expect(await cli(box, ['init', '--yes'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(` ${agent}\n`),
    });
    expect((await cli(box, ['init', '--yes'])).stdout).toContain('nothing to change');
    expect(await cli(box, ['init', '--agent', agent, '--project', '--yes'])).toMatchObject({ code: 0 });
    installWithMcp(box, agent);
    const installed = JSON.stringify(filesIn(box, box.home));
    expect(installed).toMatch(/mine[\s\S]*\\"mcp\\"/);
    expect(installed).toMatch(/their-hook|theirs\.js/);
    const doctor = await cli(box, ['doctor']);
    expect([doctor.code, doctor.stdout.match(/a test call was journalled and checkpointed/g)?.length]).toEqual([0, 2]);
    await cli(box, ['uninstall']);
    expect(filesIn(box, box.dir)).toEqual(before);
  },
);

test.each([
  ['codex', 'CODEX_HOME', 'hooks.json'],
  ['gemini-cli', 'GEMINI_CLI_HOME', '.gemini/settings.json'],
  ['copilot-cli', 'COPILOT_HOME', 'hooks/stopdigging.json'],
  ['opencode', 'OPENCODE_CONFIG_DIR', 'plugins/stopdigging.js'],
  ['opencode', 'XDG_CONFIG_HOME', 'opencode/plugins/stopdigging.js'],
  ['pi', 'PI_CODING_AGENT_DIR', 'extensions/stopdigging.js'],
])('%s honours %s', async (agent, variable, file) => {
  const box = sandbox();
  const env = { [variable]: join(box.dir, 'else where') };
  await cli(box, ['init', '--agent', agent, '--yes'], env);
  expect(box.read(join(env[variable], file))).toContain('stopdigging-hook');
  await cli(box, ['uninstall'], env);
  expect(box.exists(env[variable])).toBe(false);
});

test.each([
  ['codex', '.codex/hooks.json'],
  ['gemini-cli', '.gemini/settings.json'],
])('%s: settings that do not parse are left alone', async (agent, file) => {
  const box = sandbox();
  inHome(box, { [file]: '{\n"hooks": }' });
  expect(await cli(box, ['init', '--agent', agent, '--yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('line 2'),
  });
  expect(box.read(join(box.home, file))).toBe('{\n"hooks": }');
});

test.each([
  ['codex', {}, 0, /warn +Codex skips hooks until you trust them/],
  ['codex', { '.codex/config.toml': '[features]\nhooks = false\n' }, 2, /switches hooks off/],
  ['gemini-cli', {}, 0, /warn +Gemini CLI runs no hook in a folder/],
  ['gemini-cli', { '.gemini/settings.json': '{"hooksConfig":{"enabled":false}}' }, 2, /switches all hooks off/],
  ['gemini-cli', { '.gemini/settings.json': '{"hooksConfig":{"disabled":["stopdigging"]}}' }, 2, /hooks enable/],
  ['copilot-cli', { '.copilot/settings.json': '{"disableAllHooks":true}' }, 0, /warn .*sets disableAllHooks/],
  ['copilot-cli', { '.copilot/settings.json': '{"disabledHooks":["a1"]}' }, 0, /warn .*sets disabledHooks/],
  ['copilot-cli', { '../app/.github/copilot/settings.json': '{"disableAllHooks":true}' }, 2, /once you trust/],
])('doctor sees what keeps %s from running the hooks: %j', async (agent, files, code, text) => {
  const box = sandbox();
  inHome(box, files);
  await cli(box, ['init', '--agent', agent, '--yes']);
  expect(await cli(box, ['doctor'])).toMatchObject({ code, stdout: expect.stringMatching(text) });
});

test('doctor follows the folders that Gemini CLI trusts', async () => {
  const box = sandbox();
  inHome(box, {
    '.gemini/trustedFolders.json': JSON.stringify({ [box.home]: 'TRUST_PARENT', [dirname(box.dir)]: 'DO_NOT_TRUST' }),
  });
  await cli(box, ['init', '--agent', 'gemini-cli', '--yes']);
  expect((await cli(box, ['doctor'])).stdout).not.toContain('trust');
});

test('the MCP server is registered in the shape that each agent reads', () => {
  const box = sandbox();
  for (const agent of AGENTS) installWithMcp(box, agent);
  const text = (path: string) => box.read(join(box.home, path));
  const stopdigging = { command: process.execPath, args: [expect.stringMatching(/cli\.js$/), 'mcp'] };
  expect(parse(text('.codex/config.toml'))).toMatchObject({ mcp_servers: { stopdigging } });
  expect(parseJsonFile(text('.gemini/settings.json'))).toMatchObject({ mcpServers: { stopdigging } });
  expect(parseJsonFile(text('.copilot/mcp-config.json'))).toEqual({
    mcpServers: { stopdigging: { type: 'local', ...stopdigging, tools: ['*'] } },
  });
  expect(parseJsonFile(text('.config/opencode/opencode.json'))).toEqual({
    mcp: { stopdigging: { type: 'local', command: [stopdigging.command, ...stopdigging.args] } },
  });
});

test('tables that Codex has put between our markers survive uninstall', async () => {
  const box = sandbox();
  const [path, trust] = [join(box.home, '.codex/config.toml'), '[hooks.state."a:b"]\ntrusted_hash = "x"\n'];
  box.write({ [path]: `${CONFIG_TOML}\n` });
  installWithMcp(box, 'codex');
  const ours = '[mcp_servers.stopdigging.tools.blocked]\napproval_mode = "approve"\n';
  box.write({ [path]: box.read(path).replace('# stopdigging: end', `\n${ours}\n${trust}$&`) });
  await cli(box, ['uninstall']);
  expect(box.read(path)).toBe(`${CONFIG_TOML}\n${trust}`);
});

test.each(['model = ', 'mcp_servers = { theirs = { command = "x" } }'])(
  'TOML that cannot take our table is left alone: %s',
  (text) => {
    const box = sandbox();
    inHome(box, { '.codex/config.toml': text });
    expect(() => installWithMcp(box, 'codex')).toThrow(/config\.toml: .*Nothing was changed/);
  },
);

test('adding and removing our table is the identity', () => {
  const table = '[mcp_servers.stopdigging]\ncommand = "node"';
  const lines = fc.shuffledSubarray([
    '',
    ' ',
    '# note',
    'a = 1',
    '[b]',
    '[[c]]',
    '[mcp_servers.other]',
    'd = [\n[1],\n]',
  ]);
  fc.assert(
    fc.property(lines, fc.constantFrom('\n', '\r\n'), (chosen, ending) => {
      const text = chosen.join(ending);
      expect(removeBlock(addBlock(text, table), table)).toBe(text);
    }),
  );
});
