import fc from 'fast-check';
import { expect, test } from 'vitest';
import { git } from '../src/base/system/git.ts';
import { fromBytes, legible, toBytes } from '../src/base/text/names.ts';
import { oneLine } from '../src/base/text/plain.ts';
import { sandbox } from './support/sandbox.ts';

const LATIN = fromBytes(Buffer.from('caf\xe9', 'latin1'));
// Other systems refuse such names.
const onLinux = test.runIf(process.platform === 'linux');

test('any bytes come back from their string, through JSON too', () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.string({ unit: 'binary', maxLength: 2 }).map((text) => Buffer.from(text)),
    fc.constantFrom('eda080', 'edb280', 'efbfbd', 'c080', 'f0908280', 'f4908080').map((hex) => Buffer.from(hex, 'hex')),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.concat(pieces);
      expect(toBytes(JSON.parse(JSON.stringify(fromBytes(bytes))))).toEqual(bytes);
      expect(legible(fromBytes(bytes)).isWellFormed()).toBe(true);
    }),
  );
});

test('a stray byte is shown as an escape, and valid text as it is', () => {
  expect(oneLine(`${LATIN} é 💀`)).toBe('caf\\xe9 é 💀');
});

onLinux('git is asked about such a name, and from inside such a folder', async () => {
  const box = sandbox({ 'other.txt': '' });
  await box.run('bash', ['-c', `mkdir $'caf\\xe9'; cd $'caf\\xe9'; touch $'it\\'s $HOME caf\\xe9' plain`]);
  const name = `it's $HOME ${LATIN}`;
  expect(git(['ls-files', '-z', '--others', '--', name], { cwd: `${box.root}/${LATIN}`, env: box.env })).toBe(
    `${name}\0`,
  );
});

onLinux('prune never removes a file that it cannot weigh', async () => {
  const box = sandbox({ score: '5\n' });
  await box.run('bash', ['-c', `echo 7 > score; echo mine > $'caf\\xe9'`]);
  const { stdout } = await box.cli(['prune', '--metric', 'cat score', '--higher', '--apply', '--json']);
  expect(JSON.parse(stdout).changes).toMatchObject([{ files: ['score'], verdict: 'keep' }]);
  expect((await box.run('bash', ['-c', `cat $'caf\\xe9'`])).stdout).toBe('mine\n');
});
