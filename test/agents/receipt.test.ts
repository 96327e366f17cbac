import { expect, test } from 'vitest';
import { PLATEAU } from '../support/projects.ts';
import { sandbox } from '../support/sandbox.ts';
import { claudeCode } from './rigs/claude-code.ts';

test('Claude Code: every kind of fact is on the receipt, live and in the saved session, and a clean turn has none', async () => {
  const claude = await claudeCode(
    sandbox({
      ...PLATEAU,
      'label.js': "exports.label = () => 'Sum';\n",
      'label.test.js':
        "const assert = require('node:assert');\nrequire('node:test')('label', () => assert.strictEqual(require('./label.js').label(), 'Sum'));\n",
    }),
  );
  const run = await claude.run('Mend the total, and label it Total', [
    ...['price.js', 'label.js', 'label.test.js'].map((path) => claude.read(path)),
    claude.bash('node --test'),
    claude.write('repro_total.js', "console.log(require('./price.js').total(100));\n"),
    claude.bash('node repro_total.js'),
    claude.edit('price.js', 'ROUNDING = 0', 'ROUNDING = 1'),
    claude.bash('node --test'),
    claude.edit('price.js', '1.1', '1.2'),
    claude.bash('node --test'),
    claude.edit('label.js', "exports.label = () => 'Sum'", "/* eslint-disable */\nexports.label = () => 'Total'"),
    claude.edit('label.test.js', "'Sum'", "'Total'"),
    claude.bash('node --test label.test.js'),
    { text: 'Done.' },
  ]);
  const receipt = [
    { kind: 'partial-run', message: '1 of 2 tests ran since the last edit.' },
    { kind: 'expectations-changed', paths: ['label.test.js'] },
    { kind: 'check-silenced', paths: ['label.js'] },
    { kind: 'failed-attempt', paths: ['price.js'] },
    { kind: 'leftover', paths: ['repro_total.js'] },
  ];
  expect(await run.status()).toMatchObject({ receipt });
  expect(await run.scan()).toMatchObject({ receipts: [{ facts: receipt }] });

  const clean = await claude.run('Run them all', [claude.bash('node --test'), { text: 'Both pass.' }], {
    args: ['--resume', run.session],
  });
  expect(clean.sent).not.toMatch(/receipt|left behind/);
  expect(await clean.status()).toMatchObject({ receipt: [] });
});
