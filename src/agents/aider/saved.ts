import { basename, dirname, join } from 'node:path';
import type { Event } from '../../events/event.ts';
import type { FileEdit } from '../../events/tool.ts';
import { linesOf } from '../saved/bytes.ts';
import { type Gaps, type SavedFormat, type SavedSession, type Source, timeOf } from '../saved/format.ts';
import { Recorder } from '../saved/recorder.ts';
import { readReply } from './tools.ts';

const HISTORY = '.aider.chat.history.md';
const HEADER = /^# aider chat started at (\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)/m;
const QUESTION = /\(Y\)es\/\(N\)o|\[y\]: /;
const MAX_BLOCK_LINES = 50_000;

type Voice = 'user' | 'aider' | 'model';
type Block = { voice: Voice; lines: string[] };

/** Runs of lines in one voice. Aider ends its own and the user's lines with two spaces, unlike a model's quote or heading. */
function* blocksOf(lines: Iterable<string>): Generator<Block> {
  let block: Block = { voice: 'model', lines: [] };
  let inFence = false;
  for (const line of lines) {
    const marked: boolean = !inFence || line.endsWith('  ');
    const voice: Voice =
      marked && /^####(?: |$)/.test(line) ? 'user' : marked && /^>(?: |$)/.test(line) ? 'aider' : 'model';
    inFence = voice === 'model' && inFence !== line.startsWith('```');
    if (voice !== block.voice) {
      yield block;
      block = { voice, lines: [] };
    }
    const text = voice === 'model' ? line : line.slice(voice === 'user' ? 5 : 2).trimEnd();
    if (block.lines.length < MAX_BLOCK_LINES) block.lines.push(text);
  }
  yield block;
}

function tokensIn(line: string, label: string): number {
  const [, digits = '0', thousands] = new RegExp(`([\\d.,]{1,12})(k)? ${label}`).exec(line) ?? [];
  return Math.round(Number(digits.replaceAll(',', '')) * (thousands ? 1000 : 1));
}

class ChatReader {
  private readonly recorder: Recorder;
  private readonly cwd?: string;
  /** A reply's words come before its edits are applied, and still close the turn. */
  private words = '';
  private edits: FileEdit[] = [];
  private unanswered?: string;
  private last?: Voice;

  constructor(recorder: Recorder, cwd?: string) {
    this.recorder = recorder;
    this.cwd = cwd;
  }

  read({ voice, lines }: Block): void {
    if (voice === 'aider') this.readNotices(lines);
    else if (voice === 'user') this.readUser(lines.join('\n').trim());
    // A blank line comes before a reply. Without one, these are the further lines of a notice.
    else if (lines.some((line) => line.trim()) && (this.last !== 'aider' || lines[0] === '')) {
      this.finish();
      Object.assign(this, readReply(lines), { unanswered: undefined });
    }
    this.last = voice;
  }

  finish(): void {
    this.recorder.say(this.words);
    this.words = '';
  }

  private readUser(typed: string): void {
    this.finish();
    const text = typed.replace(/^\/(?:ask|code|architect|context)\b\s*/, '');
    // The words after /ask and its like are logged a second time. Other commands are for Aider, not the model.
    if (/^(?:\/[a-z-]+(?:\s|$)|!|<blank>$)/.test(text) || text === this.unanswered) return;
    this.unanswered = text;
    this.recorder.prompt(text);
  }

  private readNotices(lines: string[]): void {
    const { recorder } = this;
    for (const [index, line] of lines.entries()) {
      if (line.startsWith('Tokens: ')) {
        const cached = tokensIn(line, 'cache hit');
        recorder.usage({ input: tokensIn(line, 'sent') - cached, output: tokensIn(line, 'received'), cached });
      } else if (line.startsWith('Applied edit to ')) {
        const path = line.slice('Applied edit to '.length);
        const edits = this.edits.filter((edit) => edit.path === path);
        recorder.step(
          'edit',
          { kind: 'edit', edits: edits.length > 0 ? edits : [{ op: 'unknown', path }] },
          { status: 'ok', output: '' },
        );
      } else if (line.startsWith('The LLM did not conform')) {
        const edits = this.edits.filter(({ op }) => op === 'replace');
        recorder.step('edit', edits.length > 0 ? { kind: 'edit', edits } : { kind: 'malformed' }, {
          status: 'rejected',
          output: line,
        });
      } else if (line.startsWith('Running ')) {
        const rest = lines.slice(index + 1, index + 2000);
        const end = rest.findIndex((next) => QUESTION.test(next) || next.startsWith('Running '));
        const output = rest.slice(0, end < 0 ? undefined : end).join('\n');
        recorder.step(
          'shell',
          { kind: 'shell', command: line.slice('Running '.length), cwd: this.cwd },
          { status: 'ok', output },
        );
      }
    }
  }
}

function eventsOf(lines: Iterable<string>, started: string, project: string | undefined, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps);
  const reader = new ChatReader(recorder, project);
  recorder.at = timeOf(started);
  return recorder.play(
    blocksOf(lines),
    (block) => reader.read(block),
    () => reader.finish(),
  );
}

/** One file holds every session of a project, and is read once. */
function* sessions({ path, project }: Source): Generator<SavedSession> {
  const lines = linesOf(path);
  let header: string | undefined;
  function nextLine(): string | undefined {
    const { done, value } = header ? { done: true, value: '' } : lines.next();
    const [, day, time] = (!done && HEADER.exec(value)) || [];
    if (day) header = `${day}T${time}`;
    return done || day ? undefined : value;
  }
  function* untilHeader(): Generator<string> {
    for (let line = nextLine(); line !== undefined; line = nextLine()) yield line;
  }
  try {
    for (;;) {
      while (nextLine() !== undefined);
      const started: string | undefined = header;
      if (!started) return;
      header = undefined;
      yield { id: started, events: (gaps) => eventsOf(untilHeader(), started, project, gaps) };
    }
  } finally {
    lines.return(undefined);
  }
}

const aiderFormat: SavedFormat = {
  name: 'aider',
  knownBy: 'head',
  identify: ({ head, path }) =>
    HEADER.exec(head.trimStart())?.index === 0
      ? { project: basename(path) === HISTORY ? dirname(path) : undefined }
      : undefined,
  sessions,
  stores: ({ env }, projectRoot) => [env.AIDER_CHAT_HISTORY_FILE || join(projectRoot, HISTORY)],
};

export const FORMATS: SavedFormat[] = [aiderFormat];
