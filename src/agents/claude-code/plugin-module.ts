// Runs inside Claude Code, as the module of the plugin that `init` writes. It only relays to the command line.

/** The argv that runs stopdigging. `init` puts it at the top of the installed file. */
declare const STOPDIGGING: string[];

type Ran = { exitCode: number; stdout: string; stderr: string };

/** The part of Claude Code's plugin interface that is used here. */
type Api = {
  session: { id(): Promise<string>; root(): Promise<string>; load(input: { id: string }): Promise<{ skip?: string }> };
  process: {
    run(argv: string[], init: { cwd?: string; stdin?: string; terminal?: boolean; timeoutMs?: number }): Promise<Ran>;
  };
  prompt: {
    submit(input: { text: string; asUser: true }): Promise<unknown>;
    fill(input: { text: string }): Promise<unknown>;
  };
  command: { run(input: { command: string }): Promise<unknown> };
  ui: { status(text?: string): void; log(text: string): void };
  clock: { after(ms: number, then: () => void): void };
};

type Input = { args: string; text: string; isInteractive: boolean; origin?: { kind: string }; command?: unknown };
type Handler = ($: Api, input: Input, next: (input: Input) => unknown) => unknown;
type On = {
  (event: string, handler: Handler): void;
  (event: string, filter: { command: string }, handler: Handler): void;
};

const REWIND_TIMEOUT_MS = 300_000;
const VERDICT_TIMEOUT_MS = 300_000;
const PRUNE_TIMEOUT_MS = 600_000;
const MAP_TIMEOUT_MS = 600_000;
const PLAN_TIMEOUT_MS = 600_000;
/** Three test runs and a model's five minutes must fit in that. */
const PLAN_RUN_SECONDS = 90;

let interactive = false;
let rewritesPrompts = false;
let hasJudge = false;
let turns = 0;

async function stopdigging($: Api, args: string[], init: Parameters<Api['process']['run']>[1] = {}): Promise<Ran> {
  const inside = interactive ? ['--inside=claude-code'] : [];
  return $.process.run([...STOPDIGGING, ...args, ...inside], { cwd: await $.session.root(), ...init });
}

/** What the command printed, for the user alone: none of it enters the model's context. */
const shown = ({ stdout, stderr }: Ran): object => ({ text: (stdout + stderr).trim(), isTextDisplayOnly: true });

/** Never awaited, so that it delays nothing. */
async function refresh($: Api): Promise<void> {
  try {
    const state = JSON.parse((await stopdigging($, ['plugin', 'state', await $.session.id()])).stdout);
    rewritesPrompts = state.rewritesPrompts;
    hasJudge = state.hasJudge;
    $.ui.status(state.line);
  } catch {
    $.ui.status(undefined);
  }
}

/** The judge's verdict on a turn comes after its end, when no hook can speak. */
async function afterTurn($: Api): Promise<void> {
  const turn = ++turns;
  await refresh($);
  if (!hasJudge) return;
  const args = ['plugin', 'verdict', await $.session.id()];
  const { toUser } = JSON.parse((await stopdigging($, args, { timeoutMs: VERDICT_TIMEOUT_MS })).stdout);
  if (!toUser || turn !== turns) return;
  $.ui.log(toUser);
  await refresh($);
}

const wordsOf = (typed: string): string[] => typed.split(/\s+/).filter(Boolean);

/** `[STEP] [--flag]... [correction]` as arguments of `rewind`. */
function rewindArguments(typed: string): string[] {
  const [, leading = '', correction = ''] = /^\s*((?:(?:\d+|--[a-z-]+)(?:\s+|$))*)([\s\S]*)$/.exec(typed) ?? [];
  const words = wordsOf(leading).filter((word) => word !== '--to');
  return [
    ...words.map((word) => (word.startsWith('--') ? word : `--to=${word}`)),
    ...(correction ? [`--message=${correction}`] : []),
  ];
}

async function rewind($: Api, typed: string): Promise<object> {
  const session = await $.session.id();
  const args = ['rewind', `--session=${session}`, ...rewindArguments(typed)];
  const inTerminal =
    interactive && (await stopdigging($, [...args, '--in-place'], { terminal: true }).catch(() => undefined));
  if (!inTerminal) return shown(await stopdigging($, args, { timeoutMs: REWIND_TIMEOUT_MS }));

  const { summary, next } = JSON.parse((await stopdigging($, ['plugin', 'handoff', session])).stdout);
  // A session can only be swapped between turns, so this command has to end first.
  if (next) $.clock.after(50, () => void switchTo($, next));
  return { text: summary, isTextDisplayOnly: true };
}

async function switchTo(
  $: Api,
  next: { session?: string; prompt: string; send: boolean; command: string },
): Promise<void> {
  try {
    if (!next.session) await $.command.run({ command: 'clear' });
    else if ((await $.session.load({ id: next.session })).skip) throw new Error('the session was not loaded');
    $.ui.status(undefined);
    await (next.send ? $.prompt.submit({ text: next.prompt, asUser: true }) : $.prompt.fill({ text: next.prompt }));
  } catch {
    $.ui.log(`This terminal could not switch. To go on, leave it and run: ${next.command}`);
  }
}

async function plan($: Api, typed: string): Promise<object> {
  const [, , quoted, bare, task = ''] = /^\s*(?:--check[ =](?:(['"])(.*?)\1|(\S+)))?([\s\S]*)$/.exec(typed) ?? [];
  const check = quoted ?? bare;
  // The space keeps a task that starts with a dash from being an option.
  const args = ['plan', '--json', `--timeout=${PLAN_RUN_SECONDS}`, ...(check ? [`--check=${check}`] : []), ` ${task}`];
  const ran = await stopdigging($, args, { timeoutMs: PLAN_TIMEOUT_MS });
  if (ran.exitCode !== 0) return shown(ran);
  const { path, text, written, prompt, replaced } = JSON.parse(ran.stdout);
  if (interactive) $.clock.after(50, () => void $.prompt.fill({ text: prompt }));
  const saved = `Written to ${path}.${replaced ? ' /stopdigging:undo brings back the one that it replaced.' : ''}`;
  const next = written ? 'Read it and correct it, then send' : 'It holds no plan yet. To have one written, send';
  return {
    text: `${text}\n${saved}\n${next}${interactive ? ' the prompt below.' : `: ${prompt}`}`,
    isTextDisplayOnly: true,
  };
}

const shellWords = (typed: string): string[] =>
  (typed.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []).map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));

/** Options as a shell would split them, or just the command that must pass. */
function pruneArguments(typed: string): string[] {
  const words = shellWords(typed);
  if (words[0]?.startsWith('--') ?? true) return words;
  const [, command = '', apply] = /^\s*([\s\S]*?)(\s--apply)?\s*$/.exec(typed) ?? [];
  return [`--check=${command}`, '--split', ...(apply ? ['--apply'] : [])];
}

async function prune($: Api, typed: string): Promise<object> {
  const ran = await stopdigging($, ['prune', ...pruneArguments(typed)], { timeoutMs: PRUNE_TIMEOUT_MS }).catch(
    (error) => ({ exitCode: 2, stdout: '', stderr: `It did not finish (${error}). Send it again, and it carries on.` }),
  );
  return shown(ran);
}

/** We draft the skeleton, and the agent is prompted to write the rest. */
async function map($: Api, input: Input, next: (input: Input) => unknown): Promise<unknown> {
  const words = shellWords(input.args);
  const init = { timeoutMs: MAP_TIMEOUT_MS };
  if (/^(?:check|review)$/.test(words[0] ?? '') && (words[1] ?? '-').startsWith('-'))
    return shown(await stopdigging($, ['map', ...words], init));
  // The agent's shell may not have us on its path.
  const run = STOPDIGGING.map((word) => (/^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(
    ' ',
  );
  const isDraft = words[0] === 'draft';
  const entries = words
    .slice(isDraft ? 1 : 0)
    .map((word) => word.replace(/^--(?:entry=?|no-judge$)/, ''))
    .filter(Boolean);
  if (!entries.every((entry) => /^(?!-).*[./#]/.test(entry))) {
    const find = `Find the function at which this algorithm starts: ${input.args.trim()}`;
    const args = `${find}\nIf more than one could be meant, ask me. Then run \`${run} map draft --no-judge --entry 'FILE#SYMBOL'\` with it, and follow the prompt that it prints. Where that says \`stopdigging\`, run \`${run}\`.`;
    return next({ ...input, args });
  }
  const ran = await stopdigging($, ['map', 'brief', `--run=${run}`, ...(isDraft ? ['--whole'] : []), ...entries], init);
  if (ran.exitCode !== 0) return shown(ran);
  const { text, prompt } = JSON.parse(ran.stdout);
  return prompt ? next({ ...input, args: prompt }) : { text, isTextDisplayOnly: true };
}

export function register(on: On): void {
  on('session.start', ($, input, next) => {
    interactive = input.isInteractive;
    if (interactive) void refresh($);
    return next(input);
  });
  on('turn.complete', ($, input, next) => {
    if (interactive) afterTurn($).catch(() => {});
    return next(input);
  });
  on('prompt.submit', async ($, input, next) => {
    if (!rewritesPrompts || input.command || input.origin?.kind !== 'composer') return next(input);
    const rewritten = await stopdigging($, ['calm', '--json'], { stdin: input.text })
      .then(({ stdout }) => JSON.parse(stdout))
      .catch(() => undefined);
    if (!rewritten?.hostile || !rewritten.text.trim()) return next(input);
    $.ui.log(`Sent a calm version of your prompt: ${rewritten.text}`);
    return next({ ...input, text: rewritten.text });
  });
  on('command.run', { command: 'stopdigging:status' }, async ($, input) =>
    shown(await stopdigging($, ['status', `--session=${await $.session.id()}`, ...wordsOf(input.args)])),
  );
  on('command.run', { command: 'stopdigging:allow' }, async ($, input) => {
    const ran = await stopdigging($, ['allow', ...wordsOf(input.args)]);
    if (interactive) void refresh($);
    return shown(ran);
  });
  on('command.run', { command: 'stopdigging:undo' }, async ($, input) =>
    shown(await stopdigging($, ['undo', ...wordsOf(input.args)], { timeoutMs: REWIND_TIMEOUT_MS })),
  );
  // The session that it begins has no findings, and no `session.start`.
  on('command.run', { command: 'clear' }, ($, input, next) => {
    $.ui.status(undefined);
    return next(input);
  });
  on('command.run', { command: 'stopdigging:rewind' }, ($, input) => rewind($, input.args));
  on('command.run', { command: 'stopdigging:plan' }, ($, input) => plan($, input.args));
  on('command.run', { command: 'stopdigging:prune' }, ($, input) => prune($, input.args));
  on('command.run', { command: 'stopdigging:map' }, ($, input, next) => map($, input, next));
  on('command.run', { command: 'stopdigging:calm' }, async ($, input) => {
    const ran = await stopdigging($, ['calm'], { stdin: input.args });
    if (interactive && ran.stdout.trim()) $.clock.after(50, () => void $.prompt.fill({ text: ran.stdout.trim() }));
    return shown(ran);
  });
}
