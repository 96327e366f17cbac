import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_RECORD_BYTES } from '../../src/agents/saved/bytes.ts';
import { membersOf } from '../../src/agents/saved/json.ts';
import { hunkEdits, patchEdits, searchReplaceEdits } from '../../src/agents/tools/patch.ts';
import { findSessions } from '../../src/watch/scan/find.ts';
import { SAMPLES, sampleText } from './samples.ts';
import { fixtureText, jsonl, scratch, sessionsAt, sessionsIn, story, transcript } from './support.ts';

const RECORDED = [
  'claude-code/headless.jsonl',
  'codex/direct-tools.jsonl',
  'codex/code-mode.jsonl',
  'codex/bare-0.25.0.jsonl',
  'gemini-cli/basic.jsonl',
  'copilot-cli/events.jsonl',
  'opencode/export.json',
];
const FILES = [
  ...RECORDED.map((name) => [name, fixtureText(name)]),
  ...Object.entries(SAMPLES).map(([name, sample]) => [name, sampleText(sample)]),
];

const SAVED_AS = {
  'a byte order mark': (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16, big-endian': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'blank lines': (text) => (/^[[{]/.test(text) ? `\n \n${text.replaceAll('\n', '\n\n')}` : `\n\n${text}\n\n`),
  'half a last line': (text) =>
    text.startsWith('{"') ? `${text}{"type":"user","mess` : text.replace(/\n[\]}]\s*$/, ',\n{"ha'),
};

/** Any one value of a JSON document, swapped for another. */
function mutate(value, path, replacement) {
  const keys = typeof value === 'object' && value ? Object.keys(value) : [];
  if (keys.length === 0 || path.length === 0) return replacement;
  const key = keys[path[0] % keys.length];
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: mutate(value[key], path.slice(1), replacement),
  });
}

describe.each(FILES)('%s', (_, text) => {
  test.each(Object.entries(SAVED_AS))('with %s reads like a clean file', async (_, save) => {
    const [[clean], [variant]] = [await sessionsIn(text), await sessionsIn(save(text))];
    expect(variant.events).toEqual(clean.events);
    expect(variant.gaps.skippedRecords).toBe(0);
  });

  test('no damage makes its reader throw or give a malformed event', async () => {
    const box = scratch();
    const lines = text.startsWith('{"');
    const parsed = lines
      ? text
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : /^[[{]/.test(text) && JSON.parse(text);
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }), fc.constant([null]));
    const swapped = fc
      .array(fc.tuple(fc.array(fc.nat(999), { minLength: 2, maxLength: 7 }), junk), { minLength: 5, maxLength: 30 })
      .map((swaps) => {
        const damaged = swaps.reduce((value, [path, other]) => mutate(value, path, other), parsed);
        return lines ? jsonl(damaged) : JSON.stringify(damaged);
      });
    const spliced = fc
      .tuple(fc.nat(text.length), fc.nat(text.length), fc.string())
      .map(([end, start, noise]) => text.slice(0, end) + noise + text.slice(start));
    await fc.assert(
      fc.asyncProperty(parsed ? fc.oneof(swapped, spliced) : spliced, async (damaged) => {
        box.write({ saved: damaged });
        const { sources, skipped } = findSessions(box.host, { paths: ['.'] });
        expect(skipped.filter(({ problem }) => problem)).toEqual([]);
        const events = sources.length > 0 ? (await sessionsAt(box.root)).flatMap((session) => session.events) : [];
        const malformed = events.filter((event) =>
          event.type === 'usage'
            ? !(event.input + event.output + event.cached > 0)
            : ['id', 'text', 'output'].some((key) => key in event && typeof event[key] !== 'string'),
        );
        expect(malformed).toEqual([]);
      }),
    );
  });
});

test('unknown and damaged records are skipped and counted', async () => {
  const [first, ...rest] = transcript().prompt('Go').say('Done.').rows;
  const [session] = await sessionsIn(`${jsonl([first, { type: 'from-the-future' }])}{"type":"us\n[1]\n${jsonl(rest)}`);
  expect([story(session), session.gaps.skippedRecords]).toEqual([['prompt: Go', 'turn-end: Done.'], 3]);
});

test('a record past the size limit is skipped and counted', async () => {
  const [session] = await sessionsIn(transcript().prompt('Go').say('x'.repeat(MAX_RECORD_BYTES)).say('Done.').text());
  expect([story(session), session.gaps.skippedRecords]).toEqual([['prompt: Go', 'turn-end: Done.'], 1]);
});

test('a JSON document streams to the same values wherever its chunks break', () => {
  const document = fc.dictionary(fc.string({ minLength: 1 }), fc.jsonValue());
  fc.assert(
    fc.property(document, fc.integer({ min: 1, max: 9 }), fc.nat(2), (value, size, indent) => {
      const bytes = Buffer.from(JSON.stringify(value, null, indent));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      );
      const expected = Object.entries(JSON.parse(bytes.toString())).flatMap(([key, member]) =>
        (Array.isArray(member) ? member : [member]).map((item) => ({ key, value: item })),
      );
      expect([...membersOf(chunks)]).toEqual(expected);
    }),
  );
});

test('no patch makes its parser throw or give an edit with no path', () => {
  const markers = [
    '*** Update File: a',
    '*** Add File: b',
    '*** Move to: c',
    '@@',
    '+',
    '-',
    ' ',
    '<<<<<<< SEARCH',
    '=======',
    '>>>>>>> REPLACE',
  ];
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom(...markers), fc.string()), { size: 'medium' }), (lines) => {
      const edits = [...patchEdits(lines.join('\n')), ...hunkEdits('a', lines), ...searchReplaceEdits('a', lines)];
      expect(edits.filter(({ path }) => !path)).toEqual([]);
    }),
  );
});

test('files that only look like sessions are not taken for them', async () => {
  const box = scratch({
    'package.json': '{"name":"shop","messages":[]}',
    'chat.json': '{"messages":[{"role":"user","content":"hi"}]}',
    'history.jsonl': '{"display":"hi","sessionId":"a"}\n',
    'app.jsonl': '{"type":"click","sessionId":"a"}\n',
    'notes.md': '# Notes\n\n#### User\n',
    'other.db': 'SQLite format 3\0',
    'noise.bin': Buffer.from([0, 1, 255, 254, 123, 34]),
    empty: '',
  });
  const { sources, skipped } = findSessions(box.host, { paths: ['.'] });
  expect(sources).toEqual([]);
  expect(skipped).toHaveLength(readdirSync(box.root).length);
});
