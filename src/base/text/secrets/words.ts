/**
 * A command's words with their places. This is not the shell's grammar, because it must also work on what a journal
 * kept of a command, on PowerShell, and in a hook that has not loaded the parser.
 */
import type { Span } from './spans.ts';

export type Word = { text: string; span: Span; role: 'program' | 'argument' | 'target' | 'input' };

const PIECE =
  /#(?<!\S#).*|\\\n|&&|\|\||[;\n]|[|(){}`](?<!\{(?=\S))|<<<|<<-?|[\d&]?>[>|]?&?|<|&|(?:"(?:[^"\\]|\\[\s\S]){0,20000}"|'[^']*'|\\.|\$\{[^}\n]{0,200}\}|[^\s;|&<>()`]){1,20000}/g;
const PREFIX = /^(?:sudo|time|then|do|else|if|while|!|xargs|exec|command|npx|\w+=.*|-.*)$/s;

export const unquoted = (word: string): string => word.replace(/["']/g, '');

/** Each pipeline's words, with its heredocs. */
export function pipelinesOf(text: string): Word[][] {
  const pipelines: Word[][] = [[]];
  const heredocs: { end: string; words: Word[] }[] = [];
  let next: Word['role'] | 'delimiter' = 'program';
  PIECE.lastIndex = 0;
  for (let match = PIECE.exec(text); match; match = PIECE.exec(text)) {
    const [piece, words] = [match[0], pipelines.at(-1) as Word[]];
    if (piece.startsWith('#')) continue;
    if (piece === '\n') {
      for (const heredoc of heredocs.splice(0)) {
        const start: number = PIECE.lastIndex;
        const [end, resume] = endOfHeredoc(text, start, heredoc.end);
        heredoc.words.push({ text: text.slice(start, end), span: [start, end], role: 'input' });
        PIECE.lastIndex = resume;
      }
    }
    if (/^(?:&&?|\|\||[;\n])$/.test(piece)) pipelines.push([]);
    if (/^(?:&&?|\|\|?|[;\n({`])$/.test(piece)) next = 'program';
    else if (/^<<-?$/.test(piece)) next = 'delimiter';
    else if (/^[\d&]?>/.test(piece)) next = 'target';
    else if (/^(?:<|<<<|[)}]|\\\n)$/.test(piece)) next = next === 'program' && piece === '\\\n' ? next : 'argument';
    else if (next === 'delimiter') {
      heredocs.push({ end: unquoted(piece).replace('\\', ''), words });
      next = 'argument';
    } else {
      const isPrefix: boolean = next === 'program' && PREFIX.test(piece);
      words.push({ text: piece, span: [match.index, PIECE.lastIndex], role: isPrefix ? 'argument' : next });
      if (!isPrefix) next = 'argument';
    }
  }
  return pipelines.filter((words) => words.length);
}

function endOfHeredoc(text: string, start: number, delimiter: string): [end: number, resume: number] {
  for (let at = start; at < text.length; ) {
    const end = text.indexOf('\n', at) + 1 || text.length;
    if (text.slice(at, end).trim() === delimiter) return [Math.max(start, at - 1), end];
    at = end;
  }
  return [text.length, text.length];
}

export function programsOf(words: Word[]): string[] {
  return words.flatMap(({ text, role }, index) => {
    if (role !== 'program') return [];
    const name = text.slice(text.lastIndexOf('/') + 1).toLowerCase();
    return name === 'git' ? `git ${words[index + 1]?.text}` : name;
  });
}
