import { isSecretFile, namesSecretFile } from './files.ts';
import { hint, MARK, type Span } from './spans.ts';

const mayNameFile = hint(
  '.env .pem .key .dev.vars .tfstate .ssh .aws .npmrc .netrc .pypirc .pgpass .flaskenv id_r id_d id_e secret credentials account',
);
/** `.env:3:A=b`, `.env-4-B=c`, `.env:A=b`, and the shell's complaint about a line of a file that it sourced. */
const HIT =
  /^(?:\w+: |[\da-f]{7,40}:|HEAD:)?((?:[A-Za-z]:)?[^:\n]{1,300}?)(?::\d+[:-]|-\d+-|: line \d+: |:(?=[^\s:])|-(?=[A-Z_]+=)|: +(?=["'\w]+ ?[:=]))/;
/** A file's name on a line of its own, as ripgrep, head, diff and the agents' tools put it. */
const HEADING =
  /^(?:diff --git \S+ |(?:\+\+\+|-{3,}|={2,}>?|#+|File:|\*\*\* \w+ File:) )?(\S{1,300}?)(?::| <?={2,}| -{3,}|\t.*)?$/;
const BODY = /^(?:\s*(?:L|Line )?\d+(?::|-\w+=)|[ +-]?(?:export +)?["']?[\w.-]+["']? ?=|[ +-]?#)/;
const DIFF_HEADER = /^(?:@@|index |--- |\+\+\+ |(?:new|deleted) file)/;

/** The lines of secret files within other output: a search's hits, a diff's hunks. */
export function excerptsIn(text: string): Span[] {
  if (!mayNameFile(text)) return [];
  const spans: Span[] = [];
  let within: 'listing' | 'diff' | undefined;
  // A tool that answers in JSON escapes its line breaks.
  const isJson = /^\s*[[{]\s*["{]/.test(text);
  for (const { index, 0: line } of text.matchAll(isJson ? /(?:[^\n"\\]|\\[^n]){1,4000}/g : /[^\r\n]+/g)) {
    const escaped = isJson && text[index - 1] === '\\' ? 1 : 0;
    const start = line.slice(escaped, 700);
    const cut = (from: number): void => {
      if (!start.startsWith(MARK, from)) spans.push([index + escaped + from, index + line.length]);
    };
    const isHinted = mayNameFile(start);
    const heading = isHinted ? HEADING.exec(start)?.[1] : undefined;
    const hit = isHinted ? HIT.exec(start) : undefined;
    if (hit?.[1] && isHit(hit[1], hit[0])) cut(hit[0].length);
    else if (heading && !heading.includes('=') && isSecretFile(heading))
      within =
        /^(?:diff|\+\+\+|\*\*\*)/.test(start) || (within === 'diff' && start.startsWith('---')) ? 'diff' : 'listing';
    else if (within === 'diff' && DIFF_HEADER.test(start)) {
      if (/^\+\+\+ (?!\/dev\/null)/.test(start)) within = undefined;
      // Git repeats a line from above the hunk.
      else if (/^@@.* @@ ./.test(start)) cut(start.indexOf(' @@ ') + 4);
    } else if (within === 'diff' && /^[ +-]/.test(start)) cut(1);
    else if (within === 'listing' && BODY.test(start)) cut(0);
    else if (start !== '--' && start !== MARK && !start.startsWith('\\')) within = undefined;
  }
  return spans;
}

/** Without a line number, `item.key: value` is code. */
const isHit = (path: string, prefix: string): boolean =>
  !/^\s|[=(,]/.test(path) && namesSecretFile(path) && (/\d(?:[:-]|: )$/.test(prefix) || !/^\w+\.key$|\s/.test(path));
