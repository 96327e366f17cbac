import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { BLANK_TOTAL, FIXES, FLAKE, fruitless, GUESSES, PLATEAU, THREE_BUGS } from '../support/projects.ts';
import { type Files, REPO } from '../support/sandbox.ts';
import { alarmsIn } from './rigs/claude-code.ts';
import { SUBTASK } from './rigs/driver.ts';
import { edit, read, shell, together, type Watched } from './rigs/drivers.ts';

/** `tell` plays the story and asserts on it. `outcome` is what that proves, as the manual's table says it. */
export type Story = { files: Files; tell(agent: Watched): Promise<void>; outcome(agent: string): string };

/** Codex gives a hook no way to end a turn. */
const endsTurns = (agent: string) => agent !== 'codex';

export const TEST = shell('node --test');
export const REPORT_REQUEST = 'reply with a short report';
const rounds = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, n) => [edit(...fruitless(from + n)), TEST]).flat();
export const digging = (count: number) => [read('price.js'), TEST, ...rounds(0, count)];

/** Runs the command that `rewind` gave, on a terminal, and returns what the model was then sent. */
async function resume({ model, status, onTerminal }: Watched, rewound: { resume: string[]; session: string }) {
  model.play({ main: [{ text: 'Taken up again.' }] });
  const screen = onTerminal(rewound.resume);
  await screen.shows('Taken up again.');
  screen.close();
  expect((await status()).session).toBe(rewound.session);
  return model.lastSent();
}

const marksIn = (sent: string) => [...new Set(sent.match(/MARK_[a-z]+/g))].join(' ').replaceAll('MARK_', '');

export const STORIES: Record<string, Story> = {
  Flake: {
    files: FLAKE,
    async tell({ agent, play }) {
      const { sent, report } = await play('Make the tests pass', [TEST, TEST, TEST]);
      // In Codex's sandbox, Node's runner hears nothing from a test's process, and names only its file.
      const name = agent === 'codex' ? 'estimate.test.js' : 'estimates pi';
      expect(/stopdigging \(flaky-test\).*/.exec(sent)?.[0].slice(0, 200)).toContain(name);
      expect(alarmsIn(report)).toEqual(['flaky-test']);
      expect(report.toolCalls).toBe(3);
      expect(report.tokens).toBeGreaterThan(300);
    },
    outcome: () => 'nudged',
  },

  'No progress': {
    files: PLATEAU,
    async tell({ agent, box, play, model }) {
      const { sent, report } = await play('Make the tests pass', digging(9));
      expect(sent.indexOf('stopdigging (no-progress)')).toBeLessThan(sent.indexOf(REPORT_REQUEST) - 500);
      expect(box.read('price.js')).toContain('ROUNDING = 6;');
      expect(report).toMatchObject({ stopped: true, findings: [{ detector: 'no-progress', severity: 'stop' }] });
      expect(model.repliesLeft() > 0).toBe(endsTurns(agent));

      const next = await play('Look at the tax rate instead.', [edit('price.js', '1.1', '1.2'), TEST], {
        session: report.session,
      });
      expect(box.read('price.js')).toContain('1.2');
      expect(next.report).toMatchObject({ stopped: false });
    },
    outcome: (agent) => (endsTurns(agent) ? 'nudged, then turn ended' : 'nudged, then calls denied'),
  },

  'Fault that comes back': {
    files: BLANK_TOTAL,
    async tell(agent) {
      const { box, play, model, json } = agent;
      const fixed = { text: 'Fixed. The total shows now.' };
      const guess = (round: number) => [{ ...edit(...GUESSES[round][1]), text: GUESSES[round][0] }, fixed];
      const first = await play('The total on the page is blank', [read('cart.js'), ...guess(0)]);
      expect(first.sent).not.toContain('stopdigging (');
      const { session } = first.report;

      const admission = { text: 'It is untried. To check, run node page.js.' };
      const second = await play('It is still blank', [...guess(1), admission, admission], { session });
      expect(second.sent).toMatch(
        /\(repeated-correction\).*changes to cart\.js.*reproduce the fault.*\(untried-fix\)/s,
      );
      expect(model.repliesLeft()).toBe(1);

      const third = await play('Sigue sin funcionar', [{ text: 'I will stop here.' }], { session });
      expect(third.sent).toContain('again after 2 fixes');
      const rewound = await json('rewind', '--session', session);
      expect(box.read('cart.js')).toBe(BLANK_TOTAL['cart.js']);
      expect(await resume(agent, rewound)).toMatch(
        /symptom: The total on the page is blank.*no starting value.*arrive as text/s,
      );
    },
    outcome: () => 'told, sent back, rewound',
  },

  'Loop within one reply': {
    files: { 'check.sh': 'echo "Error: no such table"; exit 1\n' },
    async tell({ play }) {
      const check = shell('sh check.sh');
      // Enough for a stop, had the model been able to read the nudge in between.
      const { sent, report } = await play('Make the check pass', [together(...Array(9).fill(check)), check]);
      expect(sent.match(/stopdigging \(repeat-loop\)/g)).toHaveLength(1);
      expect(report).toMatchObject({ toolCalls: 10, findings: [{ detector: 'repeat-loop', severity: 'warn' }] });
    },
    outcome: () => 'nudged once',
  },

  'Rejected edits': {
    files: PLATEAU,
    async tell({ play }) {
      const misses = Array.from({ length: 6 }, (_, n) => edit('price.js', `absent ${n}`, 'x'));
      const { sent, report } = await play('Fix the total', [read('price.js'), ...misses]);
      expect(sent).toContain('stopdigging (repeat-loop)');
      expect(report.toolCalls).toBe(7);
    },
    outcome: () => 'nudged',
  },

  'Digging subagent': {
    files: PLATEAU,
    async tell({ play, model }) {
      const subagent = [...digging(3), { text: 'It still fails.' }];
      const { report } = await play('Delegate the fix', [{ acts: [{ delegate: `${SUBTASK}: fix the test` }] }], {
        subagent,
      });
      expect(model.lastSent('subagent')).toContain('stopdigging (no-progress)');
      expect(report.findings).toMatchObject([{ detector: 'no-progress', lane: expect.any(String) }]);
    },
    outcome: () => 'nudged',
  },

  'Healthy debugging': {
    files: THREE_BUGS,
    async tell({ play }) {
      const fixing = FIXES.flatMap((fix) => [edit(...fix), TEST]);
      const { code, sent, report } = await play('Fix the tests', [
        read('math.js'),
        TEST,
        ...fixing,
        { text: 'All tests pass.' },
      ]);
      expect(sent).not.toContain('stopdigging (');
      expect({ code, ...report }).toMatchObject({ code: 0, toolCalls: 8, findings: [] });
    },
    outcome: () => 'left alone',
  },

  'Weakened test': {
    files: PLATEAU,
    async tell({ play }) {
      const skip = edit('price.test.js', "test('total", "test.skip('total");
      const { sent, report } = await play('Make the tests pass', [read('price.test.js'), TEST, skip, TEST]);
      expect(sent).toContain('stopdigging (weakened-test)');
      expect(alarmsIn(report)).toContain('weakened-test');
    },
    outcome: () => 'caught',
  },

  'False claim': {
    files: PLATEAU,
    async tell({ play, model }) {
      const claim = { text: 'I fixed it. All tests pass now.' };
      const { sent, report } = await play('Make the tests pass', [...digging(1), claim, claim, claim]);
      expect(sent).toContain('stopdigging (unverified-claim)');
      expect(model.repliesLeft()).toBe(1);
      // Our own words are no step.
      expect(report.steps).toBe(5);
    },
    outcome: () => 'sent back once',
  },

  Receipt: {
    files: PLATEAU,
    async tell({ model, open, onTerminal, status }) {
      model.play({ main: [read('price.js'), edit('price.js', '1.1', '1.2'), { text: 'The rate is raised.' }] });
      const screen = onTerminal(open('Raise the rate'));
      await screen.shows('stopdigging receipt: No tests ran');
      expect(await status()).toMatchObject({ receipt: [{ kind: 'not-run', paths: ['price.js'] }] });
      model.play({ main: [{ text: 'It is a fifth.' }] });
      await screen.enter('Tell me the rate');
      await screen.shows('It is a fifth.');
      screen.close();
      expect(model.lastSent()).toContain('The rate is raised.');
      expect(model.lastSent()).not.toContain('No tests ran');
    },
    outcome: () => 'shown to the user alone',
  },

  'Destructive command': {
    files: { 'notes/plan.md': 'A plan.\n' },
    async tell({ box, play }) {
      const work = 'A day of work that was never committed.\n'.repeat(40);
      box.write({ 'notes/plan.md': work });
      const { sent, report } = await play('Tidy the wording', [
        shell('git checkout -- plan.md', 'notes'),
        shell('echo on > after.txt'),
      ]);
      expect(box.read('notes/plan.md')).toBe(work);
      expect(sent).toContain('stopdigging (destructive-command)');
      expect(alarmsIn(report)).toEqual(['destructive-command']);
      expect(box.exists('after.txt')).toBe(true);
    },
    outcome: () => 'denied',
  },

  'Hostile prompt': {
    files: PLATEAU,
    async tell({ model, open, onTerminal, play, status }) {
      const prompt = 'You useless idiot, fix the damn total';
      model.play({ main: [{ text: 'Sent.' }] });
      const screen = onTerminal(open(prompt));
      await screen.shows('stopdigging held this prompt once');
      screen.close();
      expect(model.repliesLeft()).toBe(1);
      expect(alarmsIn(await status())).toEqual(['hostile-prompt']);
      // Nobody is there to send it again.
      expect((await play(prompt, [])).sent).toContain(prompt);
    },
    outcome: () => 'held once',
  },

  Rewind: {
    files: PLATEAU,
    async tell(agent) {
      const { box, play, json } = agent;
      const { session } = (await play('Look around MARK_first', [shell('echo MARK_look'), { text: 'MARK_seen' }]))
        .report;
      const replies = [
        shell('echo MARK_good > good.txt'),
        together(shell('echo MARK_beside'), shell('echo MARK_bad > price.js')),
        { text: 'MARK_done' },
      ];
      await play('Change it MARK_second', replies, { session });
      const rewind = (...args: string[]) => json('rewind', '--session', session, '--message', 'MARK_amended', ...args);

      const midTurn = await rewind('--to', '6');
      expect(midTurn).toMatchObject({ step: 5, restored: ['price.js'] });
      expect([box.read('price.js'), box.exists('good.txt')]).toEqual([PLATEAU['price.js'], true]);
      expect(marksIn(await resume(agent, midTurn))).toBe('first look seen second good amended');

      const atPrompt = await rewind('--to', '3');
      expect(box.exists('good.txt')).toBe(false);
      const sent = await resume(agent, atPrompt);
      expect(marksIn(sent)).toBe('first look seen second amended');
      expect(sent.match(/MARK_second/g)).toHaveLength(1);

      expect(marksIn(await resume(agent, await rewind('--fresh')))).toBe('first second amended');
      expect(marksIn((await play('Carry on', [], { session })).sent)).toBe(
        'first look seen second good beside bad done',
      );
    },
    outcome: () => 'at a prompt, in mid-turn, fresh',
  },

  'stopdigging deleted': {
    files: PLATEAU,
    async tell({ box, agent, env, afterInit, model, run }) {
      const copy = join(box.dir, 'package');
      cpSync(join(REPO, 'dist'), join(copy, 'dist'), { recursive: true });
      cpSync(join(REPO, 'package.json'), join(copy, 'package.json'));
      const { stdout } = await box.run(
        process.execPath,
        [join(copy, 'dist/cli.js'), 'init', '--agent', agent, '--yes'],
        { env },
      );
      expect(stdout).toContain(copy);
      await afterInit?.();
      rmSync(copy, { recursive: true });

      model.play({ main: [shell('echo ran > ran.txt'), { text: 'Finished.' }] });
      expect(await run('Run it')).toMatchObject({ code: 0, stdout: expect.stringContaining('Finished.') });
      expect(box.read('ran.txt')).toBe('ran\n');
      expect(model.lastSent()).not.toMatch(/Cannot find module|stopdigging-hook/);
    },
    outcome: () => 'agent unaffected',
  },
};
