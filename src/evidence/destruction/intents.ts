import { type Command, lineOf } from '../shell/command.ts';
import { walkShell } from '../shell/walk.ts';
import { copyOf } from './copies.ts';
import { Earlier } from './earlier.ts';
import { fileActs, locate, throughMounts } from './file-acts.ts';
import { gitAct, gitFolder, gitPlaces } from './git-acts.ts';
import { type Intent, type Surroundings, shown } from './intent.ts';
import { killIntent } from './kills.ts';
import { type OneLiner, readOneLiner } from './one-liners.ts';
import { mirrorIntent, requestIntent } from './requests.ts';
import { ruleLoss } from './rules/match.ts';
import type { Rule } from './rules/rule.ts';
import { bodiesOf } from './scripts.ts';
import { clientIntent, storeLoss } from './stores.ts';
import { settingOf } from './target.ts';
import { watchdogCommand } from './watchdog.ts';

const MAX_COMMANDS = 1500;
/** A script that a script names is followed, and no further. */
const MAX_SCRIPT_DEPTH = 2;

/** Filled in as the text is read, so that what was found is kept should the reading be broken off. */
export type Reading = { intents: Intent[]; unread: string[] };

/** Everything destructive that shell text sets out to do, in order. Nothing is run. */
export function readIntents(
  { text, cwd }: { text: string; cwd?: string },
  { rules, hookFiles }: { rules: readonly Rule[]; hookFiles: readonly string[] },
  { intents, unread }: Reading,
  given: Surroundings = {},
): void {
  const earlier = new Earlier();
  const readFile = (path: string): string | undefined => earlier.written.get(path) ?? given.readFile?.(path);
  const around = { ...given, readFile };
  let commands = 0;

  function read(written: Command, depth: number): void {
    if (++commands > MAX_COMMANDS) {
      unread.push(lineOf(written));
      return;
    }
    const command = earlier.placed(written, around.exists);
    const code = readOneLiner(command, hookFiles);
    if (code?.unread) unread.push(code.unread);
    const acts = earlier.inContext(throughMounts(command, [...fileActs(command), ...(code?.acts ?? [])]), command);
    const here = command.place?.kind === 'fresh-container' ? { ...command, place: undefined } : command;
    const copy = command.place ? undefined : earlier.placedCopy(copyOf(command), text);
    if (acts.length || copy || command.name === 'mkdir')
      intents.push({ kind: 'files', command: here, acts, copy, ...earlier.keeping(command) });
    const act = command.name === 'git' ? earlier.withStash(gitAct(command)) : undefined;
    if (act)
      intents.push({
        kind: 'git',
        command,
        act,
        folder: gitFolder(command),
        ...gitPlaces(command),
        ...earlier.keeping(command),
      });

    const before = intents.length;
    const inline = (code?.shell ?? []).map((text) => ({ text, cwd: command.cwd.text }));
    const bodies = depth < MAX_SCRIPT_DEPTH ? [...bodiesOf(command, readFile), ...inline] : [];
    for (const body of bodies) {
      // Which branch of a script runs depends on its arguments, so only what it always does counts.
      const always =
        commands > MAX_COMMANDS
          ? []
          : walkShell(body.text, body.cwd).commands.filter(({ conditional }) => !conditional);
      for (const inner of always) {
        const variables = { ...command.variables, ...inner.variables };
        read({ ...inner, variables, place: inner.place ?? command.place }, depth + 1);
      }
    }
    // A script's text says more than its name, unless it only starts a program that we cannot read.
    const understood =
      intents.slice(before).some(({ kind }) => kind === 'loss') || bodies.some(({ text }) => /test/i.test(text));
    const loss = watchdogCommand(command, around) ?? (understood ? undefined : ruleLoss(command, rules, around));
    const intent: Intent | undefined = loss
      ? { kind: 'loss', command, loss }
      : (codeIntent(command, code, around) ??
        clientIntent(command, around) ??
        requestIntent(command, code, around) ??
        killIntent(command) ??
        mirrorIntent(command));
    if (intent && !(intent.kind === 'loss' && earlier.made(intent.loss.subjects))) intents.push(intent);
    earlier.add(command, acts, copy);
  }

  const script = walkShell(text, cwd, given.list);
  unread.push(...script.unread);
  for (const command of script.commands) read(command, 0);
}

function codeIntent(command: Command, code: OneLiner | undefined, around: Surroundings): Intent | undefined {
  const loss = code && storeLoss(code.damage, settingOf(command, code.connections, around), [shown(command)]);
  const file = code?.connections.find((text) => /^[^:]*\.(?:db|sqlite3?|duckdb)$/.test(text));
  return loss && { kind: 'loss', command, loss, file: file ? locate(command, file) : undefined };
}
