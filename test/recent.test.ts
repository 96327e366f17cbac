import { expect, test } from 'vitest';
import { RecentTexts } from '../src/base/text/recent.ts';

function computedFor(texts: string[], maxCharacters: number): string[] {
  const recent = new RecentTexts<number>(maxCharacters);
  const computed: string[] = [];
  const compute = (text: string) => () => computed.push(text) && text.length;
  for (const text of texts) expect(recent.get(text, compute(text))).toBe(text.length);
  return computed;
}

test('computes a text once, until it is the least recently used and room runs out', () => {
  expect(computedFor(['aa', 'bb', 'aa', 'c', 'aa', 'bb'], 4)).toEqual(['aa', 'bb', 'c', 'bb']);
});

test('a text that is too long to keep pushes nothing out', () => {
  expect(computedFor(['aa', 'too long', 'aa', 'too long'], 4)).toEqual(['aa', 'too long', 'too long']);
});
