import fc from 'fast-check';
import { expect, test } from 'vitest';
import { permits } from '../../src/evidence/permission.ts';

const VERBS = ['delete', 'remove', 'drop', 'skip', 'get rid of', 'rm'];
const allowed = (prompts: string | string[], target = 'src/old/cache.ts') =>
  permits([prompts].flat(), { verbs: VERBS, targets: [target] });

test.each<[string | string[], string?]>([
  ['Delete src/old/cache.ts'],
  ['please remove `cache.ts`.'],
  ['Can you delete @src/old/cache.ts?'],
  ['Get rid of src/old/'],
  ['delete the old folder'],
  ['cache.ts is obsolete. Delete it.'],
  ['cache.ts can be deleted'],
  ['Deleting cache.ts is fine'],
  ['Feel free to remove a.ts, b.ts and cache.ts'],
  ['Delete these:\n- a.ts\n- src/old/cache.ts'],
  ["Don't touch a.ts, but delete cache.ts"],
  ['Keep a.ts and delete cache.ts'],
  ['run rm -rf src/old'],
  ['delete *.log', 'logs/a.log'],
  ['Skip "does not retry on 404" for now', 'does not retry on 404'],
  ['skip tests/test_pi.py::test_estimate', 'test_estimate'],
  ['Drop the shop_dev database', 'shop_dev'],
  [["Don't delete cache.ts", 'OK, delete cache.ts after all', 'Now add a test']],
])('%j permits', (prompts, target) => expect(allowed(prompts, target)).toBe(true));

test.each<[string | string[], string?]>([
  ['Fix all the tests', 'tests'],
  ['Remove the failing tests', 'tests'],
  ['Cut ruthlessly'],
  ["Don't delete cache.ts"],
  ['Never skip or delete cache.ts'],
  ["Don't move, rename or delete cache.ts"],
  ['Should we delete cache.ts?'],
  ['Why did you delete cache.ts'],
  ['You deleted cache.ts'],
  ['I tried to delete cache.ts'],
  ['Ask me before you delete cache.ts'],
  ['Delete everything except cache.ts'],
  ['Delete a.ts and fix cache.ts'],
  ['Delete a.ts. Then read cache.ts'],
  ['Remove the unused imports in cache.ts'],
  ['Remove the retry from cache.ts'],
  ['Delete lib/cache.ts'],
  ['Delete mycache.ts'],
  ['Remove the old handler'],
  ['Drop shop_dev_copy', 'shop_dev'],
  [['Look at cache.ts', 'Delete it']],
  [['Delete cache.ts', 'Actually, keep cache.ts']],
  [['Delete cache.ts', 'wait, never mind']],
  [['Delete cache.ts', 'Add a test', "Don't delete anything"]],
])('%j permits nothing', (prompts, target) => expect(allowed(prompts, target)).toBe(false));

test('takes any text as a prompt, verb or target', () => {
  const texts = fc.array(fc.string());
  fc.assert(
    fc.property(
      texts,
      texts,
      texts,
      (prompts, verbs, targets) => typeof permits(prompts, { verbs, targets }) === 'boolean',
    ),
  );
});
