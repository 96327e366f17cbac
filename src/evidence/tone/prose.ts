/**
 * A text with everything that is not the writer's own prose (code, quotations, paths, pasted output) replaced by one
 * private-use character each, so that no rule can read or alter it.
 */
export type Prose = { text: string; kept: string[] };

const FIRST_SPAN = 0xe000;
const FIRST_BLOCK = 0xec00;
const MAX_KEPT = FIRST_BLOCK - FIRST_SPAN;
/** For character classes: a name or quotation within a sentence. */
export const SPAN = '\\uE000-\\uEBFF';

/** People type before and after what they paste, so of a long text only the ends are read. */
const END_LENGTH = 3000;

const LINE_IN_QUOTE = '\uFDD0';
const unjoined = (text: string): string => text.replaceAll(LINE_IN_QUOTE, '\n');

const FENCE = /^\s*(?:```|~~~)/;
const PASTED_LINE =
  /^(?:\t| {4}|\s*(?:[>$#|+@{}<]|\/\/|\/\*|-- |---|===|at \S+ ?[(:]|File "|Traceback|E {2}|npm (?:ERR|WARN|error)|[✓✔✗✘×●❯⎿│]|\[[\w :.-]{1,30}\]|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|\d+ ?[|:] |(?:Uncaught )?[\w.]*(?:Error|Exception|Warning)(?::| \[)|(?:error|warning|fatal|panic)(?:\[\w+\]| TS\d+)?:|(?:ERROR|WARN|WARNING|FATAL|INFO|DEBUG|CRITICAL|FAIL|FAILED|PASS)(?::| +\S*[/.:[])|\S+:\d+:))|[{};]\s*$/;
const SPANS =
  /`[^`\n]+`|"[^"\n]{1,1500}"|“[^”\n]{1,400}”|(?<![\w'’])['‘](?=\S)(?:[^'’\n]|['’](?=\w)){1,200}['’](?!\w)|\b(?:SELECT|INSERT INTO|UPDATE|DELETE FROM|(?:CREATE|ALTER|DROP) (?:TABLE|INDEX))\b[^\n;]{0,200}\b(?:FROM|SET|VALUES|WHERE|COLUMN|ON)\b(?: (?:[A-Z]+\b|[^\s;]*[^\s;.,?!](?= [A-Z=<>])|[\w.]*\w)){0,1}|(?<![!-')-~À-ɏ])(?:--?[a-zA-Z][\w=-]*|(?<= )\.{1,2}(?:\/\.{0,3})?(?= |$)|[!-')-~À-ɏ]{0,200}(?:[\w~.][/\\_=](?:[\w*$]|(?<=\w\/)(?=\.(?: |$))|\.)|\w\.[a-z]\w|\w\.[ch]\b|::|\w\(|\/\w)(?:[!-~À-ɏ]{0,300}(?![.,;:!?])[!-~À-ɏ])?|\.[a-z]\w+)|[\uE000-\uF8FF]/g;

const SOMEONE_SAYS =
  /\b(?:(?:customer|user|client|reviewer|colleague|boss|someone|player|troll|he|she|they)s? (?:\w+ ){0,2}(?:wrote|writes|said|says|sent|posted|left|replied|typed|commented)|translate|classify|(?:this|the following|an?) (?:\w+ )?(?:review|ticket|email|tweet|complaint|dialogue)|(?:test|sample|example) (?:inputs?|strings?|messages?|data))\b[^:.!?]{0,60}:(?: |$)/i;

/** Where a line goes over into someone else's words, without quotation marks. */
function quotationStart(line: string): number {
  const found = SOMEONE_SAYS.exec(line);
  return found ? found.index + found[0].length : line.length;
}

export function readProse(whole: string): Prose {
  // Short and plain, as many prompts are: there is nothing to take out.
  if (whole.length < 200 && /^[a-z][a-z ,!?]*(?:\b\.)?$/i.test(whole) && !/[A-Z]{3}/.test(whole))
    return { text: whole, kept: [] };
  const kept: string[] = [];
  const keep = (text: string, first: number): string =>
    kept.length < MAX_KEPT ? String.fromCharCode(first + kept.push(unjoined(text)) - 1) : text;
  const out: string[] = [];
  let pasted: string[] = [];
  let fenced = false;
  /** The paragraph after "The customer wrote:". */
  let quoting: 'next' | 'now' | undefined;
  const flush = (): void => {
    if (pasted.length) out.push(keep(pasted.join('\n'), FIRST_BLOCK));
    pasted = [];
  };
  // A quotation that runs over several lines is read as one.
  const joined = whole.replace(/"[^"]{0,1500}"/g, (quote) =>
    /^"\S[^\n]*\n(?!```)/.test(quote) && !quote.includes('```') ? quote.replaceAll('\n', LINE_IN_QUOTE) : quote,
  );
  for (const { line, skipped } of linesOf(joined)) {
    const fences = skipped ? (line.match(/^```/gm)?.length ?? 0) : Number(FENCE.test(line) && !/`[^`]+```/.test(line));
    if (quoting) quoting = line.trim() ? 'now' : quoting === 'next' ? 'next' : undefined;
    if (quoting || skipped || fenced || fences || PASTED_LINE.test(line)) pasted.push(line);
    else {
      flush();
      const at = line.includes(':') ? quotationStart(line) : line.length;
      const own = line.slice(0, at).replace(SPANS, (span) => keep(span, FIRST_SPAN));
      out.push(at < line.length ? own + keep(line.slice(at), FIRST_SPAN) : own);
      quoting = /:\s*$/.test(line) && SOMEONE_SAYS.test(line) ? 'next' : undefined;
    }
    if (fences % 2) fenced = !fenced;
  }
  flush();
  return { text: unjoined(out.join('\n')), kept };
}

function linesOf(text: string): { line: string; skipped?: boolean }[] {
  const split = (part: string): { line: string }[] => part.split('\n').map((line) => ({ line }));
  if (text.length <= 2 * END_LENGTH) return split(text);
  const head = text.lastIndexOf('\n', END_LENGTH);
  const tail = text.indexOf('\n', text.length - END_LENGTH);
  return [
    ...(head < 0 ? [] : split(text.slice(0, head))),
    { line: text.slice(head + 1, tail < 0 ? undefined : tail), skipped: true },
    ...(tail < 0 ? [] : split(text.slice(tail + 1))),
  ];
}

/** Puts back what `readProse` took out. */
export const restore = (text: string, { kept }: Prose): string =>
  text.replace(/[\uE000-\uF7FF]/g, (mark) => kept[(mark.charCodeAt(0) - FIRST_SPAN) % MAX_KEPT] ?? mark);
