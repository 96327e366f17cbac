import { diffArrays } from 'diff';

const ENDING = /\r\n?|\n/g;

/** `edited` has plain line feeds. Lines that `original` has too get their endings back, and new lines get its commonest ending. */
export function withEndingsOf(original: string, edited: string): string {
  const endings: string[] = original.match(ENDING) ?? [];
  const share = (ending: string): number => endings.filter((other) => other === ending).length;
  const [usual = '\n'] = [...new Set(endings)].sort((a, b) => share(b) - share(a));
  if (share(usual) === endings.length) return edited.replaceAll('\n', usual);
  const lines = edited.split('\n');
  const kept: string[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(original.split(ENDING), lines)) {
    if (!removed) for (const index of value.keys()) kept.push(added ? usual : (endings[at + index] ?? usual));
    if (!added) at += value.length;
  }
  return lines.map((line, index) => (index < lines.length - 1 ? line + kept[index] : line)).join('');
}
