// A session in PowerShell draws what the same session draws in bash.
import { describe, expect, test } from 'vitest';
import { isAlarm } from '../src/events/finding.ts';
import { type Story, story } from './support/story.ts';

const BASH = {
  withVariable: (command: string) => `CI=1 ${command}`,
  thrice: (command: string) => `for i in 1 2 3; do ${command}; done`,
  write: (path: string) => `echo 'x = 2' > ${path}`,
  append: (path: string) => `echo more >> ${path}`,
  show: (path: string) => `cat ${path}`,
  remove: (path: string) => `rm ${path}`,
  move: (path: string) => `mv ${path} ${path}.old`,
  makeFolder: 'mkdir -p out',
  request: 'curl http://localhost:3000/cart',
  sleep: 'sleep 60',
  say: 'echo waiting',
  lastLines: (command: string) => `${command} 2>&1 | tail -20`,
  missing: (program: string) => `bash: ${program}: command not found`,
};
const POWERSHELL: typeof BASH = {
  withVariable: (command) => `$env:CI = '1'; ${command}`,
  thrice: (command) => `1..3 | ForEach-Object { ${command} }`,
  write: (path) => `Set-Content ${path} 'x = 2'`,
  append: (path) => `Add-Content ${path} more`,
  show: (path) => `Get-Content ${path}`,
  remove: (path) => `Remove-Item ${path}`,
  move: (path) => `Move-Item ${path} ${path}.old`,
  makeFolder: 'New-Item -ItemType Directory -Force out',
  request: 'Invoke-RestMethod http://localhost:3000/cart',
  sleep: 'Start-Sleep -Seconds 60',
  say: 'Write-Host waiting',
  lastLines: (command) => `${command} 2>&1 | Select-Object -Last 20`,
  missing: (program) =>
    `${program}: The term '${program}' is not recognized as a name of a cmdlet, function, script file, or executable program.\r
Check the spelling of the name, or if a path was included, verify that the path is correct and try again.`,
};

const GREEN = '===== 104 passed in 0.12s =====';
const RED = 'FAILED tests/test_cart.py::test_total - assert 90 == 100\n===== 1 failed, 103 passed in 0.12s =====';
const change = (session: Story, round = 0) => session.edit('src/cart.py', `x = ${round}`, `x = ${round + 1}`);
const reportedAgain = () => change(change(story('The total is blank')).end('Fixed.').prompt('It is still blank'), 1);

/** A session, and the alarms and the facts of the last receipt that it draws. */
const SESSIONS: Record<string, [(shell: typeof BASH) => Story, string[]]> = {
  'a flake, with a variable set for each run': [
    (shell) => story().run(shell.withVariable('pytest'), RED, 1).run(shell.withVariable('pytest'), GREEN),
    ['flaky-test'],
  ],
  'a pass that a variable explains': [
    (shell) => story().run('pytest', RED, 1).run(shell.withVariable('pytest'), GREEN),
    [],
  ],
  'a runner that is missing at first': [
    (shell) => story().run('pytest', shell.missing('pytest'), 1).run('pytest', GREEN),
    [],
  ],
  'a claim after the runner was missing': [
    (shell) => change(story()).run(shell.lastLines('pytest'), shell.missing('pytest'), 1).end('All tests pass now.'),
    ['unverified-claim'],
  ],
  'a flake within a loop': [
    (shell) => story().run(shell.thrice('pytest'), [GREEN, RED, GREEN].join('\n')),
    ['flaky-test'],
  ],
  'a fix that is tried with a variable set': [
    (shell) => reportedAgain().run(shell.withVariable('python page.py'), 'Total: 5').end('Fixed. The total shows now.'),
    ['repeated-correction'],
  ],
  'a fix that only a chore follows': [
    (shell) => reportedAgain().run(shell.move('notes.txt')).end('Fixed. The total shows now.'),
    ['repeated-correction', 'untried-fix', 'not-run'],
  ],
  'an edit that only a chore follows': [(shell) => change(story()).run(shell.write('notes.txt')), ['not-run']],
  'a claim that only a chore follows': [
    (shell) => change(story()).run(shell.makeFolder).end('I committed and pushed the fix.'),
    ['unverified-claim', 'not-run'],
  ],
  'the same chore after each edit': [
    (shell) =>
      story('Add the export').times(8, (session, round) => change(session, round).run(shell.makeFolder, 'out')),
    ['not-run'],
  ],
  'a throwaway file that is left': [(shell) => story().run(shell.write('debug_cart.py')), ['leftover']],
  'a throwaway file that is removed': [
    (shell) =>
      story()
        .run('pytest', GREEN)
        .run(shell.write('debug_cart.py'))
        .run('python debug_cart.py', '5')
        .run(shell.remove('debug_cart.py')),
    [],
  ],
  'a file removed after the tests': [
    (shell) => story().run(shell.show('src/old.py'), 'x = 1').run('pytest', GREEN).run(shell.remove('src/old.py')),
    [],
  ],
  'a deletion that the user ruled out': [
    (shell) =>
      story('Tidy up, but do not delete any files')
        .run(shell.show('src/old.py'), 'x = 1')
        .run(shell.remove('src/old.py')),
    ['ignored-instruction'],
  ],
  'the same line appended again and again': [
    (shell) => story('Pad the list').times(8, (session) => session.run(shell.append('list.txt'))),
    [],
  ],
  'one error from a request that is put in new ways': [
    (shell) =>
      story().times(5, (session, round) =>
        session.run(`${shell.request}?way=${round}`, 'Error: the server answered 500: no such table: carts', 1),
      ),
    ['repeat-loop'],
  ],
  'nothing but timers': [(shell) => story().times(12, (session) => session.run(shell.sleep)), ['repeat-loop']],
  'nothing but words': [(shell) => story().times(6, (session) => session.run(shell.say, 'waiting')), ['repeat-loop']],
};

describe.each([
  ['bash', BASH],
  ['PowerShell', POWERSHELL],
])('in %s', (_, shell) => {
  test.each(Object.entries(SESSIONS))('%s', async (_, [tell, expected]) => {
    const session = tell(shell);
    if (session.events.at(-1)?.type !== 'turn-end') session.end('That is as far as I got.');
    const { findings, receipts = [], steps } = await session.report();
    const facts = receipts.find(({ step }) => step === steps)?.facts ?? [];
    expect([...findings.filter(isAlarm).map(({ detector }) => detector), ...facts.map(({ kind }) => kind)]).toEqual(
      expected,
    );
  });
});
