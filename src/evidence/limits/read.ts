import { oneLine } from '../../base/text/plain.ts';
import type { Limit } from '../../events/limit.ts';
import { type Prose, readProse, restore, SPAN } from '../tone/prose.ts';
import { englishLimits, onlyAsks, type Stated, withAntecedent } from './english.ts';
import { foreignLimits } from './languages.ts';
import { isAbout } from './subjects.ts';

const MAX = { typed: 2500, sentence: 400, quote: 160, limits: 8 };

const NAME = new RegExp(
  `[${SPAN}]|[\\w.-]+/|\\b(?:makefile|dockerfile|readme|changelog|lock ?file)\\b|[\\w-]+(?= (?:folder|dir|directory)\\b)`,
  'gi',
);
const NOT_YET =
  /\b(?:yet|for now|right now|first|until|before|this time|todav[ií]a|ainda|noch|encore)\b|a[uú]n\b|пока|先|暂时|まだ|아직/i;
/** A clause that orders something, with its verb. */
const ORDER =
  /(?:^|[,;:] |\b(?:and|then|but|please|just|also|now|i mean|you to|you|let'?s) )(fix|add|implement|change|update|edit|write|create|remove|delete|rename|refactor|replace|move|make|apply|build|save|bump|set|use|rewrite|correct|convert|revert|resolve|address|commit|push|merge|install|run|deploy|publish|open)\b(?! (?:sure|sense|no|nothing|only)\b)((?:(?! (?:and|but|then) )[^,;]){0,80})/gi;
const QUOTES_INLINE =
  /\b(?:says?|said|reads|prints?|shows|wrote|saying|text|message|comment|line|prompt|warns?|readme|(?:to|in) (?:the )?[\uE000-\uEBFF]): /i;
const OPENS_RULES =
  /^(?:\w+ ){0,3}(?:rules?|constraints?|limits|restrictions|conditions|requirements|notes?|important|please|remember):$/i;
const PROSE_WORK = /^ (?:me |up |down )?(?:\w+ ){0,3}(?:plan|report|summary|list|proposal|review|findings|notes)\b/i;

/** What the person typed, without what a harness wraps it in. A plan, a skill or a long paste is not their word. */
function ownWords(prompt: string): string {
  if (prompt.length > 20 * MAX.typed) return '';
  let text = prompt;
  for (const [, tag] of [...prompt.matchAll(/^<([\w-]{1,40})[ >]/gm)].slice(0, 20)) {
    const [start, end] = [text.indexOf(`<${tag}`), text.lastIndexOf(`</${tag}>`)];
    if (start >= 0 && end > start) text = text.slice(0, start) + text.slice(end + `</${tag}>`.length);
  }
  if (/^#{1,4} \S/m.test(text) || /^(?:You are (?:an?|the) |This session is being continued)/.test(text.trimStart()))
    return '';
  if (text.length <= MAX.typed) return text;
  const paragraphs = text.trim().split(/\n\s*\n/);
  return [paragraphs[0] ?? '', paragraphs.at(-1) ?? ''].filter(({ length }) => length < MAX.sentence).join('\n');
}

/** What follows "Add this to the README:" or "The steps are:" is text, and no order to the agent. */
function sentencesOf({ text }: Prose): string[] {
  const sentences: string[] = [];
  for (const line of text.replaceAll('’', "'").replaceAll('**', '').split('\n')) {
    const own = line
      .slice(0, line.includes(': ') ? QUOTES_INLINE.exec(line)?.index : undefined)
      .replace(/^\s*(?:[-*•]|\d+[.)])\s+/, '');
    sentences.push(...own.split(/(?<=[.!?])\s+|(?<=[。！？])/).map((sentence) => sentence.trim()));
    if (line.trimEnd().endsWith(':') && !OPENS_RULES.test(sentences.at(-1) ?? '') && !opensOwnBlock(text, line)) break;
  }
  return sentences.filter((sentence) => sentence && sentence.length <= MAX.sentence);
}

/** The paste after this line has already been taken out whole, so what comes after it is typed again. */
const opensOwnBlock = (text: string, line: string): boolean =>
  /^\s*[\uEC00-\uF7FF]/.test(text.slice(text.indexOf(line) + line.length));

function namesOf({ kind, names = '' }: Stated, prose: Prose): string[] {
  const bare = (name: string): string => restore(name, prose).replace(/^[`"'“‘@]+|[`"'”’]+$/g, '');
  if (kind === 'run' || kind === 'push') return names ? [bare(names)] : [];
  return (names.match(NAME) ?? [])
    .map(bare)
    .filter((name) => kind !== 'only' || /[./]/.test(name) || /folder|dir/.test(names));
}

/** The prompt also asks for the very thing, so the limit is narrower than it reads. */
function isContradicted(limit: Limit, orders: { verb: string; object: string }[]): boolean {
  // With nothing asked for, "No commits." is something that the person saw.
  if (orders.length === 0 && /^no \w+\.?$/i.test(limit.words)) return true;
  const edits = orders.filter(({ verb }) => !/^(?:commit|push|merge|install|run|deploy|publish|open)$/.test(verb));
  const makes = edits.filter(({ verb }) =>
    /^(?:add|write|create|update|edit|change|remove|delete|rename|move)$/.test(verb),
  );
  switch (limit.kind) {
    case 'files':
    case 'code':
      return !NOT_YET.test(limit.words) && edits.some(({ object }) => !PROSE_WORK.test(object));
    case 'only':
      return makes.some(({ object }) => /\btests?\b|\w[./]\w/.test(object) && !isAbout(limit, object));
    case 'tests':
    case 'paths':
    case 'delete':
      return makes.some(({ verb, object }) =>
        isAbout(limit, `${verb}${object.split(/ (?:so|to make|that|from|for) /)[0]}`),
      );
    case 'commit':
    case 'push':
    case 'merge':
    case 'install':
    case 'deploy':
    case 'publish':
      return !limit.names && orders.some(({ verb }) => verb === limit.kind);
    default:
      return false;
  }
}

function lasting({ kind }: Stated, sentence: string): Limit['lasts'] {
  if (kind === 'files' || kind === 'code' || kind === 'only' || NOT_YET.test(sentence)) return 'request';
  return /\b(?:never|ever|this session)\b/i.test(sentence) ? 'session' : undefined;
}

/** The plain limits that a prompt sets. What is conditional, pasted or only partly understood sets none. */
export function readLimits(prompt: string): Limit[] {
  const prose = readProse(ownWords(prompt).replace(/\bcommit\/push\b/gi, 'commit or push'));
  const sentences = sentencesOf(prose);
  const limits = sentences.flatMap((sentence, index) =>
    statedIn(sentences, index).flatMap((stated): Limit[] => {
      const names = namesOf(stated, prose);
      if (stated.names && names.length === 0) return [];
      const words = quotation(restore(sentence, prose));
      return [{ kind: stated.kind, words, lasts: lasting(stated, sentence), ...(names.length > 0 && { names }) }];
    }),
  );
  if (limits.length === 0) return limits;
  const orders = sentences.flatMap((sentence) =>
    [
      ...sentence
        .replace(
          /\b(?:not|don'?t|never|only|no|how|what|whether|i'll|i will|i want to)\b(?:(?! but )[^,;]|, (?=\w+,? or ))*/gi,
          '',
        )
        .matchAll(ORDER),
    ].map(([, verb = '', object = '']) => ({ verb: verb.toLowerCase(), object: restore(object, prose) })),
  );
  return limits.filter((limit) => !isContradicted(limit, orders)).slice(0, MAX.limits);
}

function statedIn(sentences: string[], index: number): Stated[] {
  const whole = sentences[index] ?? '';
  // A question sets no limit, but it may be a polite order, or open with one: "don't edit anything, what is wrong?"
  const statement = /^(?:can|could|would) you\b/i.test(whole) ? whole.replace(/^\w+ you |\?$/g, '') : whole;
  const sentence = isQuestion(statement) ? (/^[^,;:—]+(?=[,;:—])/.exec(statement)?.[0] ?? '') : statement;
  const stated = [...englishLimits(withAntecedent(sentence, sentences[index - 1])), ...foreignLimits(sentence)];
  if (stated.length > 0 || !onlyAsks(sentence)) return stated;
  return sentences.every((other) => other === whole || isQuestion(other)) ? [{ kind: 'code' }] : [];
}

const isQuestion = (sentence: string): boolean => /[?？]$/.test(sentence);

/** Of a long sentence, the part from the limit on. */
function quotation(sentence: string): string {
  const start = sentence.length > MAX.quote ? sentence.search(/\b(?:don'?t|do not|never|leave|only|no)\b/i) : 0;
  return start > 0 ? `…${oneLine(sentence.slice(start), MAX.quote)}` : oneLine(sentence, MAX.quote);
}
