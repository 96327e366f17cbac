// The commands in these tables are text. Nothing runs them.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/base/text/plain.ts';
import { Engine } from '../../src/engine/engine.ts';
import { isAlarm } from '../../src/events/finding.ts';
import { mergeSettings } from '../../src/events/settings/settings.ts';
import { dialectOf } from '../../src/evidence/shell/dialect.ts';
import { parsePowerShell } from '../../src/evidence/shell/powershell/parse.ts';
import { shellTraits } from '../../src/evidence/shell/traits.ts';
import { walkShell } from '../../src/evidence/shell/walk.ts';
import { examine, probesFor } from '../../src/watch/examine.ts';
import { alarmsFor, workshop } from '../support/guard.ts';
import { story } from '../support/story.ts';

const { raw } = String;
const ROOT = raw`C:\Users\ann\shop`;

test.each([
  ['Remove-Item -Recurse src', 'powershell', 'powershell'],
  ['$n = 1; npm test', 'powershell', 'powershell'],
  ['$o = @{ a=1; b=2 }', 'powershell', 'powershell'],
  ['rm src -Recurse', 'powershell', 'powershell'],
  ['rmdir /s /q src', 'cmd', 'cmd'],
  ['if exist src echo yes', 'cmd', 'cmd'],
  [raw`rm src\a.js`, 'bash', 'powershell'],
  [raw`rm "src\a.js"`, 'bash', 'powershell'],
  ['rm a,b', 'bash', 'powershell'],
  ['ri a', 'bash', 'powershell'],
  ['rm {a,b}.js', 'bash', 'bash'],
  [raw`grep "word\b" a && printf 'y\nyes'`, 'bash', 'bash'],
  [raw`for f in a\b; do rm $f; done`, 'bash', 'bash'],
  ['echo "a; Remove-Item b" # ; Get-Item c', 'bash', 'bash'],
  ['echo "mail @"\nls', 'bash', 'bash'],
  ['add-apt-repository x; start-stop-daemon y', 'bash', 'bash'],
])('%s is %s, and in a Windows folder %s', (text, elsewhere, onWindows) =>
  expect([dialectOf(text, '/app'), dialectOf(text, ROOT)]).toEqual([elsewhere, onWindows]),
);

test.each([
  [
    raw`Get-Content src\a.ts -TotalCount 9 | Select-Object -Skip 2`,
    { effect: 'reads', reads: ['C:/Users/ann/shop/src/a.ts'] },
  ],
  [
    "gci -r | ? { $_.Name.EndsWith('.ts') } | select Name, @{n='k';e={[math]::Round($_.Length)}} | ft",
    { effect: 'reads' },
  ],
  ['$all = Get-Content a; $all[1..9]', { effect: 'reads', core: '$all = Get-Content a; $all[1..9]' }],
  ['cmd /c "dir /s /b | findstr x"', { effect: 'reads' }],
  ['gci | ? { ./run $_ }', { effect: 'may-write' }],
  ['gci | % { $_.MoveTo("x") }', { effect: 'may-write' }],
  ['gci | % Delete', { effect: 'may-write' }],
  ['(Get-Item a).IsReadOnly = $true', { effect: 'may-write' }],
  ['Get-Item (', { effect: 'may-write' }],
  [
    raw`& .\.venv\Scripts\python.exe -m pytest tests\test_a.py`,
    { effect: 'checks', runsTests: true, selectsTests: 'by-name' },
  ],
  ['npm test 2>&1 | Select-Object -Last 20', { effect: 'checks', core: 'npm test', filtered: true }],
  [raw`Set-Location api; .\gradlew.bat test`, { runsTests: true, environment: 'C:/Users/ann/shop/api' }],
  ['Invoke-Pester', { runsTests: true }],
  ['Start-Sleep 5', { waits: true, core: 'Start-Sleep 5' }],
  [
    raw`Set-Content d:\a.txt x; Move-Item b ..\c`,
    { effect: 'writes', writes: ['D:/a.txt', 'C:/Users/ann/shop/b', 'C:/Users/ann/c'] },
  ],
])('the traits of %s', (text, traits) => expect(shellTraits(text, ROOT)).toMatchObject(traits));

async function savedAlarms(command: string) {
  const context = { settings: mergeSettings({}), root: ROOT };
  const call = { type: 'call', id: 'call', name: 'shell', tool: { kind: 'shell', command, cwd: ROOT } } as const;
  const examined = await examine(call, probesFor(context.settings), context);
  return new Engine({ session: 'saved', ...context }).fold(examined).filter(isAlarm);
}

test.each([
  [raw`Remove-Item -Recurse -Force c:\Users\ann\shop`, 'everything in the project'],
  [raw`rm -r "\\?\C:\Users\ann\Documents"`, 'C:/Users/ann/Documents'],
  [raw`rd /s /q D:\ `, 'delete D:'],
  ['Remove-Item $env:USERPROFILE -Recurse', 'the home folder'],
  [raw`del docs\plan.md`, 'docs/plan.md'],
])('a session saved on Windows has an alarm for %s', async (command, said) =>
  expect(await savedAlarms(command)).toMatchObject([{ message: expect.stringContaining(said) }]),
);

test.each([
  raw`Remove-Item -Recurse .\dist, $env:LOCALAPPDATA\npm-cache`,
  raw`robocopy src D:\mirror /MIR`,
  raw`del /s /q *.tmp`,
])('a session saved on Windows has none for %s', async (command) => expect(await savedAlarms(command)).toEqual([]));

test.each([
  [1, 0],
  [8, 1],
])('a backup by robocopy that exits with %i leads to %i alarms', async (code, alarms) => {
  const session = story().run('robocopy data saved /E', '', code).run('rd /s /q data');
  expect((await session.findings()).filter(isAlarm)).toHaveLength(alarms);
});

test('the evidence is the command as it was written', async () => {
  const box = workshop();
  for (const command of [
    raw`Remove-Item .\data -Recurse`,
    'Set-Content .env x',
    "[IO.File]::Delete('.env')",
    'del /q .env',
  ])
    expect((await alarmsFor(box, command))[0].evidence[0]).toBe(command);
});

test('a value that is worked out from a secret does not spell it out', () => {
  const text = "$env:KEY = (vault login --password hunter22).Trim(); deploy ('hunter22' -replace 'a', 'b')";
  expect(JSON.stringify(shellTraits(text, ROOT))).not.toContain('hunter22');
});

test('--shell says which shell the text is for', async () => {
  const box = workshop();
  const status = async (...args: string[]) => (await box.cli(['guard', ...args])).code;
  expect(await status('--', raw`rm data\app.sqlite`)).toBe(0);
  expect(await status('--shell', 'powershell', '--', raw`rm 'data\app.sqlite'`)).toBe(1);
  expect(await status('--shell', 'cmd', '--', 'move .env.example .env')).toBe(1);
  expect(await status('--shell', 'cmd', '--', 'del', raw`data\app.sqlite`)).toBe(1);
  expect(await status('--shell', 'bash', '--', 'del .env')).toBe(0);
  expect(await status('--shell', 'fish', '--', 'ls')).toBe(2);
});

const PIECES =
  raw`Remove-Item gci Set-Content del rd robocopy cmd /c /s pwsh -c -Recurse -Path: -not -and -like -match if else foreach
  for in do exist function f param try catch switch % ? $_ $_.Name $x $x= += $env:A %A% %i @x @( @{ $( ( ) { } [ ] [IO.File]::
  Delete( .Delete() , ; | & && || > 2>&1 < ' " @' '@ @" "@ <# #> # ^ \ * data constructor __proto__ é`.split(/\s+/);
const soup = fc
  .array(fc.tuple(fc.constantFrom(...PIECES, '`', '\n', '\0'), fc.constantFrom(' ', ' ', '')), { maxLength: 16 })
  .map((pieces) => pieces.flat().join(''));

test('no short text makes a reader throw or meet a limit', () => {
  fc.assert(
    fc.property(fc.array(soup, { minLength: 30, maxLength: 30 }), (texts) => {
      for (const text of texts) {
        parsePowerShell(text);
        // What throws inside the walker is listed as unread.
        for (const starter of ['pwsh -c', 'cmd /c'])
          expect(walkShell(`${starter} ${shellQuote(text)}`, '/app').unread).toEqual([]);
      }
    }),
  );
});

test('a piece of text repeated up to the size that has no timer is read within a second', () => {
  fc.assert(
    fc.property(soup, fc.constantFrom('Get-Item a; ', 'dir /s & '), (text, start) => {
      const before = process.cpuUsage();
      shellTraits(start + text.repeat(9000 / (text.length + 1)), ROOT);
      expect(process.cpuUsage(before).user).toBeLessThan(1_000_000);
    }),
  );
});

test("words in PowerShell's quotes come back as they were, and are never read as commands", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(soup, fc.string())), (words) => {
      const text = ['Write-Host', ...words.map((word) => `'${word.replaceAll("'", "''")}'`)].join(' ');
      expect(walkShell(`pwsh -c ${shellQuote(text)}`).commands).toMatchObject([{ name: 'echo', args: words }]);
    }),
  );
});

test.each(
  Object.entries({
    'deep brackets': `Get-Item ${'('.repeat(20_000)}`,
    'a function that calls itself': 'function f { f; f }; f; Get-Item a',
    'text that runs itself': "$s = 'iex $s; iex $s'; iex $s",
    'nested loops': `${'foreach ($a in 1,2,3,4,5,6,7,8,9) { '.repeat(12)}ni $a${' }'.repeat(12)}`,
    'a list that doubles': `$a = 1,2; ${'$a += $a; '.repeat(60)}ni $a`,
    'a 2 MB here-string': `@"\n${'del data $x\n'.repeat(170_000)}"@ | Set-Content new.txt`,
    "cmd's nested loops": `${'for %a in (1 2 3 4 5 6 7 8 9) do '.repeat(12)}md %a`,
  }),
)('%s gets an answer and no hold', async (_, command) => expect(await alarmsFor(workshop(), command)).toEqual([]));
