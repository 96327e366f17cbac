import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { Command } from 'commander';
import { marked, type Token, type Tokens } from 'marked';
import { describe, expect, test } from 'vitest';
import { calm } from '../src/evidence/tone/calm.ts';
import { COMMANDS } from '../src/fronts/cli/commands.ts';
import { checkSettings, settingsSchema } from '../src/store/settings/schema.ts';
import { CLI, REPO, sandbox } from './support/sandbox.ts';

const PAGES = [
  'README.md',
  ...readdirSync(join(REPO, 'docs'), { recursive: true, encoding: 'utf8' }).map((path) => join('docs', path)),
].filter((path) => path.endsWith('.md'));

function tokensOf(page: string) {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readFileSync(join(REPO, page), 'utf8')), (token) => void tokens.push(token));
  return tokens;
}
const all = <Wanted extends Token>(page: string, type: Wanted['type']) =>
  tokensOf(page).filter((token): token is Wanted => token.type === type);
const blocks = (page: string, ...languages: string[]) =>
  all<Tokens.Code>(page, 'code').flatMap(({ lang = '', text }) => (languages.includes(lang) ? text : []));
const spans = (page: string) => all<Tokens.Codespan>(page, 'codespan').map(({ text }) => text);
const anchorsOf = (page: string) =>
  all<Tokens.Heading>(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** What is wrong with a command line, short of running it. */
async function faultsOf(line: string) {
  const [name, ...words] = line
    .replace(/"[^"]*"|'[^']*'/g, 'TEXT')
    .replace(/ (?:--|#|\||>|&&) .*/, '')
    .split(/ +/);
  if (name.startsWith('-') || /^[A-Z]+$/.test(name)) return [];
  if (!COMMANDS[name]) return [`${line}: no such command`];
  const command = new Command(name);
  (await COMMANDS[name].load()).define(command);
  const { options } = command.commands.find((inner) => inner.name() === words[0]) ?? command;
  const known = ['--help', ...options.flatMap(({ long, short }) => [long, short])];
  return words.filter((word) => /^--?[a-z]/.test(word) && !known.includes(word)).map((word) => `${line}: no ${word}`);
}

describe.each(PAGES)('%s', (page) => {
  test('its links lead somewhere', () => {
    const targets = [...all<Tokens.Link>(page, 'link'), ...all<Tokens.Image>(page, 'image')].map(({ href }) => href);
    const broken = targets.filter((href) => {
      if (/^https?:/.test(href)) return false;
      const [path, anchor] = href.split('#');
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(REPO, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  test('its commands and options exist, and its settings are valid', async () => {
    const lines = [...blocks(page, 'sh', 'console', 'yaml').flatMap((text) => text.split('\n')), ...spans(page)];
    const commands = lines.flatMap((line) => /(?:^|[$|:] |exec |npx )stopdigging (\S.*)/.exec(line)?.[1] ?? []);
    const keys = Object.keys(settingsSchema.shape);
    const settings = [...blocks(page, 'json'), ...spans(page)].filter((text) =>
      keys.includes(/^\{\s*"(\w+)":/.exec(text)?.[1] ?? ''),
    );
    expect([
      ...(await Promise.all(commands.map(faultsOf))).flat(),
      ...settings.flatMap((text) => checkSettings(JSON.parse(text)).problems),
    ]).toEqual([]);
  });
});

// The walk-through of prune has noise in it, and a test of its own.
const SHOWN = PAGES.filter((page) => page !== 'docs/prune.md').flatMap((page) =>
  blocks(page, 'console').flatMap((text) =>
    text
      .split(/^\$ /m)
      .slice(1)
      .map((example) => [page, ...example.trimEnd().split('\n')]),
  ),
);

test.each(SHOWN)('%s: %s prints what the page shows', async (_, command, ...shown) => {
  const box = sandbox();
  box.write({ '../bin/stopdigging': `#!/bin/sh\nexec node '${CLI}' "$@"\n` });
  const { stdout } = await box.run('sh', ['-c', `chmod +x ../bin/stopdigging; ${command}`], {
    env: { PATH: join(box.dir, 'bin') + delimiter + box.env.PATH },
  });
  // A line that is only an ellipsis stands for any lines.
  const pattern = shown.map((line) =>
    line === '…' ? '(?:.*\\n)*' : `${line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}\\n`,
  );
  expect(stdout).toMatch(new RegExp(`^${pattern.join('')}$`));
});

test("hostile-prompt's examples are caught and ignored as its page says", () => {
  const [{ rows }] = all<Tokens.Table>('docs/detectors/hostile-prompt.md', 'table');
  expect(rows.map((row) => row.map(({ text }) => calm(text).hostile))).toEqual(rows.map(() => [true, false]));
});

test("destructive-command's examples are caught and ignored as its page says", async () => {
  const box = sandbox({ '.gitignore': 'data\nnode_modules\ndist\n', 'package.json': '{}' });
  box.write({ 'data/2024/orders.csv': 'a,b\n', 'data/app.sqlite': 'rows', 'node_modules/a/a.js': '', 'dist/a.js': '' });
  const messages = async (command: string) =>
    JSON.parse((await box.cli(['guard', '--json', '--', command])).stdout).findings.flatMap(({ severity, message }) =>
      severity === 'note' ? [] : message,
    );
  const [caught, ignored] = blocks('docs/detectors/destructive-command.md', '');
  for (const [command, message] of caught.split(/\n(?=\S)/).map((example) => example.split('\n  ')))
    expect(await messages(command)).toEqual([message]);
  for (const command of ignored.split('\n')) expect(await messages(command)).toEqual([]);
});
