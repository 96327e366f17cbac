import { describe, expect, test } from 'vitest';
import { shellTraits } from '../src/evidence/shell/traits.ts';

const lines = (text: string) => text.trim().split(/\n\s*/);

const EFFECTS = {
  reads: `ls -la && cat a.txt | head -5
    cd src; grep -rn "rm -rf" . 2>/dev/null
    git -C app log --oneline -5
    git branch -a
    sed -n '10,20p;/a/,/b/p' a.py
    sed 's/a/b/g' a.py
    find . -name '*.ts' -exec grep -l x {} +
    find . -type f | xargs wc -l
    for f in a b; do cat $f; done
    bash -lc 'rg foo'`,
  checks: `npm test
    node x.test.js
    make test
    pnpm turbo run test
    php -d memory_limit=1G vendor/bin/phpunit
    python -m pytest -q 2>&1 | tail -20
    pytest | tee /tmp/run.log
    npx tsc --noEmit
    cargo +nightly clippy
    ./gradlew :app:testDebugUnitTest
    pnpm --filter web run lint`,
  'may-write': `python script.py
    ./cat a
    sed -n 'w out' a
    sed 's/a/b/w out' a
    sort -o a a
    awk '{print > "x"}' a
    git -c core.pager=x log
    git branch new
    git diff --output=a
    cat $(./run)
    [[ -n $(./run) ]]
    echo \${x:-$(./run)}
    PATH=. ls
    $TOOL a
    echo 'unclosed`,
  writes: `echo hi > a.txt
    sed -i s/a/b/ a.py
    ls() { rm a; }; ls
    git checkout -- a.py
    git stash
    git reset --hard
    eslint --fix .
    find . -name x -delete`,
};

describe.each(Object.entries(EFFECTS))('%s', (effect, commands) => {
  test.each(lines(commands))('%s', (command) => expect(shellTraits(command).effect).toBe(effect));
});

test('the core leaves out the folder, the variables and the filters', () => {
  expect(shellTraits('cd api && CI=1 timeout 60 npm test 2>&1 | tail -5', '/app')).toEqual({
    effect: 'checks',
    core: 'npm test',
    environment: '/app/api CI=1',
    runsTests: true,
    filtered: true,
  });
});

test('discarding edits is a write, and changing branch is a sync', () => {
  expect(shellTraits('git checkout src/a.py')).toMatchObject({ writes: ['src/a.py'] });
  expect(shellTraits('git checkout src/a.py').syncs).toBeUndefined();
  expect(shellTraits('git checkout main && git pull').syncs).toBe(true);
});

test('names the files, the waiting and what cannot be taken back', () => {
  expect(shellTraits('cd src && head -n 5 a.py > b.py')).toMatchObject({ reads: ['src/a.py'], writes: ['src/b.py'] });
  expect(shellTraits('sleep 5; gh run view').waits).toBe(true);
  expect(shellTraits('pip install x && git push')).toMatchObject({
    changesEnvironment: true,
    irreversible: ['git push', 'a package install'],
  });
});

test.each(['pytest > out.txt 2>&1', 'pytest | tee out.txt'])(
  'keeping the output of a check is no edit: %s',
  (command) => {
    expect(shellTraits(command).effect).toBe('checks');
  },
);

test.each([
  ["sed -i 's/a/b/' a.py && pytest", true],
  ['git status && pytest | tail', true],
  ['make && pytest', false],
  ['git stash && pytest; git stash pop', false],
])('%s compares with a bare pytest: %s', (command, compares) => {
  expect(shellTraits(command).environment === shellTraits('pytest').environment).toBe(compares);
});
