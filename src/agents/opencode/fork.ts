// Through OpenCode's own `export` and `import`: its database is not safe to write from outside.

import { randomBytes } from 'node:crypto';
import { closeSync, mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { UserError } from '../../base/system/errors.ts';
import { discardFolder } from '../../base/system/file-system.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { asArray, asObject, asText, type JsonObject, parseJson, textOfBlocks } from '../../base/text/json.ts';
import { oneLine, stripEscapes } from '../../base/text/plain.ts';
import { cutBefore, type Step } from '../fork/cut.ts';
import type { Cut, Fork, Forker, SourceSession } from '../fork/forker.ts';
import { REWOUND, resumeArgv } from './plugin-resume.ts';
import { exportedMessage, type Message } from './saved-messages.ts';
import { unquoted } from './tools.ts';

const TIMEOUT_MS = 180_000;
const NEXT = 'To take back the files alone, run: stopdigging rewind --files-only';
/** A copy of a message keeps this much of its id, which orders it and lets a second rewind find it. */
const STEM_LENGTH = 22;
const OWN_IDS = ['id', 'messageID', 'parentID', 'tail_start_id'];

const stemOf = (id: unknown): string => asText(id).slice(0, STEM_LENGTH);
const randomText = (length: number): string => randomBytes(length).toString('hex').slice(0, length);

/** Returns what it printed. `file`, if given, is written out and named as the last argument. */
function runOpenCode({ host, cwd }: SourceSession, args: string[], file?: string): string {
  const program = findProgram('opencode', host.env);
  if (!program)
    throw new UserError('opencode is not on the PATH, and only it can copy one of its conversations.', NEXT);
  const folder = mkdtempSync(join(tmpdir(), 'stopdigging-'));
  const [input, output] = [join(folder, 'in.json'), join(folder, 'out')];
  // A file, because OpenCode can exit before a pipe has taken all of a long export.
  const stdout = openSync(output, 'w');
  try {
    if (file) writeFileSync(input, file);
    const { failed, stderr, originalMessage } = execaSync(program, file ? [...args, input] : args, {
      cwd,
      env: { ...host.env, PWD: cwd, OPENCODE_PURE: '1' },
      extendEnv: false,
      stdin: 'ignore',
      stdout: stdout as 1,
      reject: false,
      timeout: TIMEOUT_MS,
    });
    if (failed)
      throw new UserError(`opencode ${args[0]} failed: ${oneLine(stripEscapes(originalMessage || stderr), 300)}`, NEXT);
    return readFileSync(output, 'utf8');
  } finally {
    closeSync(stdout);
    discardFolder(folder);
  }
}

function importSession(source: SourceSession, original: JsonObject, messages: Message[]): Fork {
  const now = Date.now();
  // OpenCode's ids for sessions sort newest first.
  const session = `ses_${BigInt.asUintN(48, ~(BigInt(now) * 4096n))
    .toString(16)
    .padStart(12, '0')}${randomText(14)}`;
  const ending = randomText(8);
  const renamed = (item: JsonObject): JsonObject => {
    const ids = OWN_IDS.filter((key) => /^(?:msg|prt)_/.test(asText(item[key])));
    return { ...item, ...Object.fromEntries(ids.map((key) => [key, stemOf(item[key]) + ending])), sessionID: session };
  };
  const { title, version = '', agent, model } = original;
  const info = {
    id: session,
    slug: REWOUND,
    title: title ? `${title} (rewound)` : `New session - ${new Date(now).toISOString()}`,
    version,
    agent,
    model,
    time: { created: now, updated: now },
  };
  const copies = messages.map(({ info, parts }) => ({
    // A prompt's summary holds the diff of its whole turn.
    info: renamed(info.role === 'user' ? { ...info, summary: undefined } : info),
    parts: parts.map(renamed),
  }));
  const said = runOpenCode(source, ['import'], JSON.stringify({ info, messages: copies }));
  if (!said.includes(session)) throw new UserError(`opencode import failed: ${oneLine(said, 300)}`, NEXT);
  return { session, resume: (prompt) => resumeArgv(session, prompt) };
}

async function findCut(source: SourceSession, steps: readonly Step[], asked: number): Promise<Cut> {
  const text = runOpenCode(source, ['export', source.session]);
  const exported = asObject(parseJson(text.slice(text.indexOf('{'))));
  const messages = asArray(exported.messages).map(exportedMessage);
  const rows = new Map(messages.map(({ info }, row) => [stemOf(info.id), row]));
  const [places, prompts] = [new Map<string, number>(), new Map<string, string>()];
  // A step's id starts with that of its message.
  for (const { type, id } of steps) {
    const row = rows.get(stemOf(id));
    if (row === undefined) continue;
    places.set(id, row);
    const typed = messages[row]?.parts.filter((part) => part.type === 'text' && !part.synthetic && !part.ignored);
    if (type === 'prompt') prompts.set(id, unquoted(textOfBlocks(typed)));
  }
  const { row, ...cut } = cutBefore(steps, asked, places, `OpenCode's export of ${source.session}`);
  return { ...cut, prompts, fork: async () => importSession(source, asObject(exported.info), messages.slice(0, row)) };
}

export const openCodeForker: Forker = { findCut, fresh: async (source) => importSession(source, {}, []) };
