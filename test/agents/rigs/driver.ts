import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { shellQuote } from '../../../src/base/text/plain.ts';
import { type Ran, REPO, type Sandbox } from '../../support/sandbox.ts';
import { nativePath, ON_WINDOWS } from '../../support/windows.ts';
import type { Json } from './server.ts';

/** Another folder of npm packages lets the same tests try other versions. */
export const CLIS = process.env.STOPDIGGING_TEST_CLIS ?? join(REPO, 'test/agents/clis/node_modules');
export const PLATFORM = `${ON_WINDOWS ? 'win32' : process.platform}-${process.arch}`;

/** A call in no agent's dialect. An edit is a path, old text and new text. */
export type Act =
  { shell: string; folder?: string } | { edit: [string, string, string] } | { read: string } | { delegate: string };

/** One reply of the model. */
export type Reply = { text?: string; acts?: Act[] };
/** A request whose user text holds `SUBTASK` is a subagent's, and takes the next of `subagent`. */
export type Script = { main: Reply[]; subagent?: Reply[] };

export const SUBTASK = 'SUBTASK';

/** What every story needs of a real CLI with a scripted model. */
export type Driver = {
  /** The agent's name in stopdigging. */
  agent: string;
  env: Record<string, string>;
  model: Model;
  /** What the user must do after `init`. */
  afterInit?(): Promise<void>;
  /** One headless prompt, in a new session or an earlier one. */
  run(prompt: string, session?: string): Promise<Ran>;
  /** The argv that opens the terminal UI with a prompt. */
  open(prompt: string): string[];
};

export type Model = {
  play(script: Script): void;
  /** The conversation as the model last received it, in JSON. */
  lastSent(lane?: 'subagent'): string;
  repliesLeft(): number;
};

/** The part of a scripted model that no wire format changes. */
export function scriptedModel() {
  let script: Script = { main: [] };
  const sent = { main: '', subagent: '' };
  return {
    play(next: Script) {
      script = structuredClone(next);
    },
    /** Records a request's conversation, and gives the reply to it. */
    reply(conversation: Json, isSubagent: boolean): Reply {
      const lane = isSubagent ? 'subagent' : 'main';
      sent[lane] = JSON.stringify(conversation);
      return script[lane]?.shift() ?? { text: 'That is all.' };
    },
    lastSent: (lane?: 'subagent') => sent[lane ?? 'main'],
    repliesLeft: () => script.main.length,
  };
}

/** A PATH that starts with these programs, by name. Each is a file, or Node and a script. */
export function pathWith(box: Sandbox, programs: Record<string, string | string[]>) {
  const bin = join(box.dir, 'bin');
  mkdirSync(bin, { recursive: true });
  for (const [name, program] of Object.entries(programs)) {
    const path = join(bin, name);
    // On Windows, npm installs every command as a batch file.
    if (ON_WINDOWS) writeFileSync(`${path}.cmd`, `@"${[program].flat().map(nativePath).join('" "')}" %*\r\n`);
    else if (typeof program === 'string') symlinkSync(program, path);
    else writeFileSync(path, `#!/bin/sh\nexec ${program.map(shellQuote).join(' ')} "$@"\n`, { mode: 0o755 });
  }
  return nativePath(bin) + (ON_WINDOWS ? ';' : ':') + box.env.PATH;
}

export async function init(box: Sandbox, { agent, env }: Pick<Driver, 'agent' | 'env'>, ...more: string[]) {
  expect(await box.cli(['init', '--agent', agent, '--yes', ...more], { env })).toMatchObject({ code: 0, stderr: '' });
}

export const pinnedVersions = (): Record<string, string> =>
  JSON.parse(readFileSync(join(dirname(CLIS), 'package.json'), 'utf8')).dependencies;
