import { join } from 'node:path';
import { Engine } from '../../src/engine/engine.ts';
import type { CallEvent } from '../../src/events/event.ts';
import { isAlarm } from '../../src/events/finding.ts';
import { mergeSettings, type PartialSettings } from '../../src/events/settings/settings.ts';
import type { Tool } from '../../src/events/tool.ts';
import { examine, probesFor } from '../../src/watch/examine.ts';
import { type Sandbox, sandbox } from './sandbox.ts';

export const MAP = `# Algorithm map\n\n${'- A step of the pipeline, and the reason for it.\n'.repeat(12)}`;

/** A project with something of every standing: committed, edited, untracked, ignored, stashed and outside. */
export function workshop() {
  const scripts = {
    test: 'node --test',
    clean: 'rimraf dist coverage',
    fresh: 'npm run clean && npm run wipe',
    wipe: 'rm -rf data',
    'db:rebuild': 'prisma migrate reset --force',
    'db:reset': 'NODE_ENV=test prisma migrate reset --force',
  };
  const box = sandbox({
    '.gitignore': '.env\ndata/\nuploads/\nnode_modules/\ndist/\ncoverage/\nbuild/\ntmp/\n*.log\nserver\nreport.txt\n',
    '.env.example': 'PORT=\n',
    'package.json': JSON.stringify({ scripts }),
    Makefile: 'DATA := data\nall:\n\tcc main.c\nclean:\n\t$(RM) -r build\npristine: clean\n\t@rm -rf $(DATA)\n',
    'AGENTS.md': '# Rules\n',
    'docs/algorithm-map.md': MAP,
    'docs/old/notes.md': '# Old\n',
    'src/price.js': 'export const price = 1;\n',
    'src/stock.js': 'export const stock = 1;\n',
    'test/fixtures/seed.sqlite': 'seed rows',
    'sql/cleanup.sql': 'DROP TABLE orders;\n',
    'sql/report.sql': '/* Never\nDROP TABLE orders;\n*/ SELECT 1;\n',
    'scripts/start-over.sh': 'set -e\ndropdb shop\n',
    'scripts/db.sh': 'case "$1" in\n drop) dropdb shop;;\n *) psql -l;;\nesac\n',
  });
  box.git('branch', 'merged');
  box.git('switch', '-c', 'unmerged');
  box.commit({ 'src/idea.js': 'idea\n' });
  box.git('switch', 'main');
  box.write({ 'src/stock.js': 'shelved\n' });
  box.git('stash');
  box.write({
    'src/price.js': 'export const price = 2;\n',
    'notes/ideas.txt': 'An idea\n',
    '.env': 'PORT=8080\n',
    'data/app.sqlite': 'rows',
    'data/empty.csv': '',
    'data/2024/orders.csv': 'id\n1\n',
    'uploads/a.png': 'a',
    'uploads/b.png': 'b',
    'node_modules/left/index.js': '//\n',
    'dist/main.js': '//\n',
    'build/main.txt': 'built\n',
    'tmp/scratch.json': '{}',
    'debug.log': 'log\n',
    'report.txt': 'passed\n',
    server: Buffer.from('7f454c4602', 'hex'),
    [join(box.home, 'Documents/tax.csv')]: 'id\n',
    [join(box.home, '.bashrc')]: 'alias l=ls\n',
    [join(box.home, '.cache/pip/wheel')]: 'x',
    [join(box.env.TMPDIR, 'probe.txt')]: 'x',
  });
  return box;
}

/** The alarms for one call in a live session. A command is only ever read, never run. */
export async function alarmsFor(box: Sandbox, given: string | Tool, partial: PartialSettings = {}) {
  const { host, root } = box;
  const tool: Tool = typeof given === 'string' ? { kind: 'shell', command: given, cwd: root } : given;
  const call: CallEvent = { type: 'call', id: 'call', name: tool.kind, tool };
  const live = { host, root, cwd: root, beforeCall: true, readBlob: () => undefined, ownEdits: new Map() };
  const settings = mergeSettings(partial);
  const examined = await examine(call, probesFor(settings), { settings, root, live });
  return new Engine({ session: 'guard', settings, root }).fold(examined).filter(isAlarm);
}
