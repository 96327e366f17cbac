import { basename, dirname, join } from 'node:path';
import type { Event } from '../../events/event.ts';
import { linesOf } from '../saved/bytes.ts';
import { between } from '../saved/chat.ts';
import { type Gaps, type SavedFormat, timeOf } from '../saved/format.ts';
import { Recorder } from '../saved/recorder.ts';
import { editTool } from '../tools/build.ts';
import { commandStep, diffEdits, fencesOf, headedStep, type Step, UNNAMED_FILE } from './tools.ts';

const SPEAKER = /^_\*\*(User|Assistant|Agent)\b(.{0,200})\*\*_\s*$/;
const BLOCK_START = /^(?:<(tool-use|think)\b|Tool use: \*\*)/;
const TIME = /(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d(?::\d\d)?)(Z|[+-]\d\d:?\d\d)?/;
const HARNESS_WORDS =
  /^(?:Cancelled$|Tool call timed out|Model provided |Error calling tool|The model made no changes|### Rule: )/;
const FILE_NAME =
  /(?:^|[\s`'"(])((?:[\w@.#~-]{0,80}\/){0,20}[\w@-][\w.-]{0,80}\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|c|h|cpp|cs|swift|vue|svelte|json|ya?ml|toml|mdc?|s?css|html|sql|sh))(?![\w/])/g;
const MAX_BLOCK_LINES = 50_000;
const MAX_REMEMBERED_LINES = 20_000;

type Block = { speaker: string; at?: number; lines: string[] };

function timeIn(text: string): number | undefined {
  const [, day, time, zone = 'Z'] = TIME.exec(text) ?? [];
  return timeOf(day && `${day}T${time}${zone}`);
}

/** Where no rule follows a call, its last line shows that it is over. */
function endsCall({ lines }: Block, line: string): boolean {
  if (!lines[0]?.startsWith('Tool use: **')) return false;
  if (line.startsWith('</details>') || (lines.length <= 3 && line.startsWith('Read file: '))) return true;
  // A command's fence, and then its output's.
  return (
    line === '```' &&
    lines[2] === '```bash' &&
    lines.length < 2000 &&
    lines.filter((other) => other === line).length === 3
  );
}

/** Blocks end at a rule between blank lines, at a new speaker, and around a named call or a thought. */
function* blocksOf(lines: Iterable<string>): Generator<Block> {
  let block: Block = { speaker: '', lines: [] };
  let closer: string | undefined;
  for (const line of lines) {
    if (line === '_****_') continue;
    const speaker = SPEAKER.exec(line);
    const start = closer || block.speaker === 'User' ? undefined : BLOCK_START.exec(line);
    const rule = line === '' && block.lines.at(-1) === '---' && !block.lines.at(-2) && !closer;
    if (!block.speaker && line.startsWith('# ')) block.at = timeIn(line);
    if (rule) block.lines.pop();
    if (speaker || start || rule) {
      yield block;
      block = { speaker: speaker?.[1] ?? block.speaker, at: timeIn(speaker?.[2] ?? '') ?? block.at, lines: [] };
      closer = start?.[1] && `</${start[1]}>`;
      if (!start) continue;
    }
    if (block.lines.length < MAX_BLOCK_LINES) block.lines.push(line.replace(/^<tool-use[^>]{0,500}>/, ''));
    if (closer ? line.endsWith(closer) : endsCall(block, line)) {
      yield block;
      block = { ...block, lines: [] };
      closer = undefined;
    }
  }
  yield block;
}

function stepOf(text: string): Step | undefined {
  const lines = text.split('\n');
  if (lines[0] === '```bash' && text.endsWith('```')) {
    const end = lines.findIndex(
      (line, index) => line === '```' && (index === lines.length - 1 || lines[index + 2] === '```'),
    );
    const output = lines.slice(end + 3, -1);
    // A block with prose between its fences suggests commands, and ran none.
    if (end < 0 || (output.length === 0 && fencesOf(lines).length > 1 && end === lines.length - 1)) return undefined;
    return commandStep(lines.slice(1, end).join('\n'), end === lines.length - 1 ? undefined : output);
  }
  const [, name, rest = text] = /^Tool use: \*\*([^*\n]{1,100})\*\*\s*(?:• )?([\s\S]*)/.exec(text) ?? [];
  if (!rest.startsWith('<details>')) {
    const [heading = '', ...body] = rest.split('\n');
    if (name && heading.startsWith('```')) return headedStep(name, '', [heading, ...body]);
    return name || (body.length === 0 && /^(?:Read|Delete) file: /.test(heading))
      ? headedStep(name, heading, body)
      : undefined;
  }
  const end = rest.indexOf('</summary>') + '</summary>'.length;
  const summary = between(rest.slice(0, end), '<summary>', '</summary>')?.trim() ?? '';
  const [, inner, heading = summary] = /^Tool use: \*\*([^*\n]{1,100})\*\*\s*(?:• )?([\s\S]*)/.exec(summary) ?? [];
  return headedStep(inner ?? name, heading, rest.slice(end).split('\n'));
}

/** Older files show an edit as a bare diff. Its file is the one just named, or the one whose lines it shares. */
class FileGuesser {
  private readonly owners = new Map<string, string>();

  guess(words: string, diff: string[]): string {
    const lines = diff.map((line) => line.slice(1).trim()).filter((line) => line.length > 24);
    const votes = new Map<string, number>();
    for (const owner of lines.map((line) => this.owners.get(line)))
      if (owner) votes.set(owner, (votes.get(owner) ?? 0) + 1);
    const [likeliest, shared = 0] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? [];
    const named = [...(words.split('\n').at(-1) ?? '').slice(-300).matchAll(FILE_NAME)].at(-1)?.[1];
    const path = named ?? (shared * 3 > lines.length ? likeliest : undefined);
    if (this.owners.size > MAX_REMEMBERED_LINES) this.owners.clear();
    if (path) for (const line of lines) this.owners.set(line, path);
    return path ?? UNNAMED_FILE;
  }
}

function eventsOf(path: string, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps);
  const files = new FileGuesser();
  let typed: string[] = [];
  let words = '';
  const flushPrompt = (): void => {
    if (typed.length > 0) recorder.prompt(typed.join('\n\n'));
    typed = [];
  };
  function read({ speaker, at, lines }: Block): void {
    const text = lines.join('\n').trim();
    if (speaker !== 'User') flushPrompt();
    recorder.at = at ?? recorder.at;
    if (!speaker || !text || text.startsWith('<think>')) return;
    if (speaker === 'User') {
      typed.push(text);
      return;
    }
    const step = stepOf(text);
    if (step) recorder.step(step.name, step.tool, step.result);
    else if (text.startsWith('```diff\n') && text.endsWith('```')) {
      const edits = diffEdits(files.guess(words, lines), fencesOf(lines));
      recorder.impliedStep('edit_file', editTool(...edits), { status: 'ok', output: '' });
    } else if (HARNESS_WORDS.test(text)) recorder.carryOn();
    else recorder.say(text);
    words = step || text.startsWith('```') ? '' : text;
  }
  return recorder.play(blocksOf(linesOf(path, gaps)), read, flushPrompt);
}

const specStoryFormat: SavedFormat = {
  name: 'specstory',
  knownBy: 'head',
  identify({ head, path }) {
    const marked = /^\s*<!-- Generated by SpecStory/.test(head);
    if (!marked && !(/^\s*(?:#|<!--|_\*\*)/.test(head) && /^_\*\*User\b.{0,200}\*\*_\r?$/m.test(head)))
      return undefined;
    const folder = dirname(dirname(path));
    return { project: basename(folder) === '.specstory' ? dirname(folder) : undefined };
  },
  sessions: ({ path }) => [{ events: (gaps) => eventsOf(path, gaps) }],
  stores: (_, projectRoot) => [join(projectRoot, '.specstory/history')],
};

export const FORMATS: SavedFormat[] = [specStoryFormat];
