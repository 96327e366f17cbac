import { lazy } from './tone/patterns.ts';

/** An act that a prompt might permit: any word for the action, and any name for its target. */
export type Act = { verbs: readonly string[]; targets: readonly string[] };

/** The user's prompts, and the agent's words that they agreed to. */
export type Mandate = { instructions: readonly string[]; agreed: readonly string[] };

const MAX_PROMPT_LENGTH = 8000;
const MAX_BRIEF_PROPOSAL = 800;
const MAX_BRIEF_SENTENCE = 120;
/** Stands for the target in a sentence, so that the words of a test's name are not read as the user's. */
const TARGET = '\uE000';

const grammar = lazy(() => ({
  request:
    /(?:^|[,:(]|\b(?:please|pls|just|and|but|then|so|now|also|ok|okay|yes|yeah|simply|maybe|first|actually|instead|to|can|may|should|must|(?:can|could|would|will) (?:you|we)|let'?s|go ahead|go|do|run|use|git|safely|temporarily|completely|force))[ -]*$/,
  negation:
    /\b(?:not|never|no need|no reason|without|avoid|stop|instead of|rather than|before|forbidden|nobody|no one|cannot|dont|under no)\b|n't\b|\bno\s*$/,
  report:
    /\b(?:tried|trying|tries|went|going|about|decided|forgot|failed|fails|seems?|used|how|whether|when i|if i|i'll|i will|i can|i ran|you ran|me)\b(?! (?:a favou?r|know))/,
  question:
    /^(?:(?:and|but|so|ok|wait),? )?(?:why|what|how|when did|where|who|should|shall|did|does|is|are|was|do (?:you|we|i))\b/,
  politeQuestion: /\b(?:can|could|would|will) (?:you|we)\b|\bplease\b/,
  otherRequest:
    /\b(?:but|except|excluding|apart from|other than|besides|not|keep|keeping|leave|leaving|without|because|since|so that|so|until|unless|if|when|while|then|instead|like|from|in favou?r of)\b|(?:,|\band|\bto) (?:also )?(?:fix|add|run|rerun|update|make|write|create|check|use|move|look|read|see|get|commit|edit|rewrite|refactor|put|build|start|restart|try|implement|match)\b/,
  mention:
    /\b(?:it|them|that|those|these|this|both)(?: (?:one|ones|file|files|test|tests|folder|table|all))?\s*(?:[,.!]|$|for\b|and\b|if\b|please|now|too|entirely)/,
  partOfTarget:
    /\b(?:imports?|lines?|comments?|references?|logs?|logging|calls?|functions?|methods?|code|duplication|warnings?|errors?|usages?|uses|mentions?) (?:in|of|to|inside|on|at) (?:the )?$/,
  protection: /\b(?:keep|leave|preserve|restore|bring back|put back|(?:don'?t|do not|never) (?:touch|change|modify))\b/,
  deletesAbroad:
    /\b(?:borr[ae]|elimin[ae]|apag[au]|exclu[ai]\b|supprime|efface|entferne|verwijder|cancella|rimuovi|hapus)|lösch|usuń|xóa|удал|снеси|видал|删|刪|移除|削除|消して|삭제|지워/,
  negatesAbroad:
    /(?<!\p{L})(?:no|não|nunca|ne|pas|nicht|nie|niet|non|jangan|đừng|не|нельзя|зачем|почему|por qué|warum|pourquoi)(?!\p{L})|[不别別勿?？]|ないで|なぜ|为什么|지 ?마|왜/u,
  withdrawal:
    /^(?:(?:no|wait|actually|sorry|on second thoughts?),? )*(?:never ?mind|scratch that|cancel that|forget (?:that|it)|don'?t(?: do (?:that|it))?|do not(?: do (?:that|it))?|(?:never|don'?t|do not) do (?:that|it|this) again|i changed my mind|keep (?:it|them)|leave (?:it|them)(?: alone)?)[.!]*$/,
}));

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
const trimPath = (path: string): string => path.replace(/^(?:@|\.\/)+/, '').replace(/(?:\/\*{0,2}|[.:]+)$/, '');

/** A path is named in full, by its last parts, by a folder that holds it or by a pattern such as `*.log`. */
function names(written: string, target: string, following: string): boolean {
  const word = trimPath(written);
  if (!word) return false;
  const plainWord = /^[a-z]+$/.test(written);
  const calledFolder = /^[`'"]? (?:folder|dir|directory)\b/.test(following);
  if (plainWord && /^(?:tests?|specs?|code|files?|it|all|the|a)$/.test(word) && !calledFolder) return false;
  if (word === target || target.endsWith(`/${word}`)) return true;
  if (word.startsWith('/') && target.includes('/') && word.endsWith(`/${target}`)) return true;
  if (word.split('::').slice(1).includes(target) || target.endsWith(`::${word}`)) return true;
  if ((!plainWord || calledFolder) && `/${target}`.includes(`/${word}/`)) return true;
  const [start = '', end, ...more] = word.split('*');
  return (
    end !== undefined && !more.length && word.length > 2 && `/${target}`.includes(`/${start}`) && target.endsWith(end)
  );
}

function markTargets(prompt: string, targets: readonly string[]): string {
  let text = prompt.slice(0, MAX_PROMPT_LENGTH).toLowerCase().replaceAll('’', "'").replaceAll(TARGET, ' ');
  const wanted = targets.map((target) => trimPath(target.toLowerCase().trim()).slice(0, 300)).filter(Boolean);
  for (const phrase of wanted.filter((target) => /[^\w@./:-]/.test(target) && text.includes(target)))
    text = text.replace(new RegExp(`(?<![\\w/])${escaped(phrase)}(?!\\w)`, 'g'), TARGET);
  const allWanted = wanted.join('\n');
  // A word with none of these signs can only name a target that it is a part of.
  const mayName = (word: string): boolean => allWanted.includes(word) || /[@./*:]/.test(word);
  return text
    .replace(/[\w@./*:-]*[\w/*]/g, (word, at: number, all: string) =>
      mayName(word) && wanted.some((target) => names(word, target, all.slice(at + word.length, at + word.length + 14)))
        ? TARGET
        : word,
    )
    .replace(/[`"“”]/g, '');
}

/** A list that follows a colon belongs to the sentence that introduces it. */
function sentencesOf(text: string): string[] {
  const lines: string[] = [];
  let inList = false;
  for (const raw of text.split('\n').filter((line) => line.trim())) {
    const line = raw.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, '').trim();
    const continuesList: boolean = inList && (line !== raw.trim() || !line.includes(' '));
    if (continuesList) lines[lines.length - 1] += ` ${line},`;
    else if (!line.startsWith('>')) lines.push(line);
    inList = continuesList || line.endsWith(':');
  }
  return lines.flatMap((line) => line.split(/(?<=[.!?;])\s+|\s[-–—]{1,2}\s/)).filter(Boolean);
}

function verbPattern(verbs: readonly string[]): RegExp {
  const forms = verbs.map((verb) => {
    const [head = '', ...rest] = verb.toLowerCase().trim().split(/\s+/);
    const inflected = `${escaped(head.replace(/[ey]$/, ''))}${escaped(head.slice(-1))}?(?:ing|i?ed)`;
    return [`(?:${escaped(head)}|${inflected})`, ...rest.map(escaped)].join('[ -]');
  });
  return new RegExp(`(?<![\\w./])(?:${forms.join('|')})(?![\\w/]|\\.\\w)`, 'g');
}

/** True where the sentence permits the act, false where it forbids it, undefined where it says neither. */
function ruling(sentence: string, previous: string, verbs: RegExp): boolean | undefined {
  const words = grammar();
  const asks = words.question.test(sentence) || (sentence.endsWith('?') && !words.politeQuestion.test(sentence));
  let result: boolean | undefined;
  for (const { 0: verb, index } of sentence.matchAll(verbs)) {
    const before = sentence.slice(0, index);
    const lead = before.split(/,(?! (?:ever|under))|\b(?:but|so|then)\b/).at(-1) ?? '';
    const after = sentence.slice(index + verb.length);
    const object = after.split(words.otherRequest)[0] ?? '';
    const referred =
      words.mention.test(object.slice(0, 24)) &&
      (before.includes(TARGET) || (previous.includes(TARGET) && !/\w[./_]\w/.test(before)));
    const passive = /\uE000.{0,40}\b(?:can|may|should|must|needs? to|safe to|ok to|fine to)(?: not)?(?: be)? $/.test(
      before,
    );
    const named = object.includes(TARGET) && !words.partOfTarget.test(object.split(TARGET)[0] ?? '');
    if (words.negation.test(lead) || /^(?:don'?t|do not|never) \w+, (?:\w+,? )*(?:or )?$/.test(before)) {
      if (after.includes(TARGET) || referred || passive || /^ (?:any|it\b|them\b)/.test(after)) result = false;
    } else if (!asks && !words.report.test(lead) && (named || referred || passive)) {
      const approved = /\b(?:is|would be) (?:fine|ok|okay|allowed)\b/.test(after);
      if (passive || approved || (words.request.test(before.slice(-40)) && !/(?:ed|ing)$/.test(verb))) result = true;
    }
  }
  const protectedPart = sentence.split(words.protection)[1]?.split(verbs)[0];
  return protectedPart?.split(/[,;]/)[0]?.includes(TARGET) ? false : result;
}

/** In other languages only a plain request to delete is read. */
function asksToDelete(sentence: string): true | undefined {
  const { deletesAbroad, negatesAbroad } = grammar();
  const asks = sentence.includes(TARGET) && deletesAbroad.test(sentence) && !negatesAbroad.test(sentence);
  return (asks && !isEnglish(sentence)) || undefined;
}

/** The user's last word on an act: true if they asked for it, false if they forbade it. */
function lastWord(prompts: readonly string[], { verbs, targets }: Act): boolean | undefined {
  const actions = verbs.filter((verb) => verb.trim());
  if (!actions.length) return undefined;
  const pattern = verbPattern(actions);
  let permitted: boolean | undefined;
  let previous = '';
  for (const prompt of prompts) {
    const text = markTargets(prompt, targets);
    if (!permitted && !text.includes(TARGET)) continue;
    for (const [index, sentence] of sentencesOf(text).entries()) {
      const withdrawn = previous.includes(TARGET) && grammar().withdrawal.test(sentence);
      // "It" may point back into an earlier prompt to forbid, but never to permit.
      const abroad = actions.includes('delete') ? asksToDelete(sentence) : undefined;
      const said = withdrawn ? false : (ruling(sentence.slice(0, 1500), previous, pattern) ?? abroad);
      if (said === false || (said && (index > 0 || sentence.includes(TARGET)))) permitted = said;
      previous = sentence;
    }
  }
  return permitted;
}

/** Whether the user asked for this action on this target, in one request, and has not taken it back since. */
export const permits = (prompts: readonly string[], act: Act): boolean => lastWord(prompts, act) === true;

/** Our words for actions are English, so in another language a brief proposal only has to name the target. */
const isEnglish = (text: string): boolean =>
  !/\p{L}{2}/u.test(text.replace(/[a-z]/gi, ' ')) && /\b(?:the|i|you|it|and|this|that|want|shall|should)\b/.test(text);

function proposes(proposal: string, { verbs, targets }: Act): boolean {
  const text = markTargets(proposal, targets);
  const { negation, protection, deletesAbroad } = grammar();
  const action = verbPattern(verbs);
  const isActed = (part: string): boolean =>
    part.search(action) >= 0 || (verbs.includes('delete') && deletesAbroad.test(part));
  // A plan names many files and many acts, so there the two must stand together.
  const isAboutOneThing = text.length <= MAX_BRIEF_PROPOSAL && (isActed(text) || !isEnglish(text));
  return sentencesOf(text).some((sentence) => {
    const at = sentence.indexOf(TARGET);
    const lead = sentence.slice(0, at).split(/[,;]/).at(-1) ?? '';
    if (at < 0 || negation.test(lead) || protection.test(lead)) return false;
    return isAboutOneThing || isActed(sentence.length <= MAX_BRIEF_SENTENCE ? sentence : sentence.slice(0, at));
  });
}

/** Whether the user agreed to a proposal that names this act, and made no exception of it in saying so. */
export function agreesTo({ instructions, agreed }: Mandate, act: Act): boolean {
  return agreed.some((proposal) => proposes(proposal, act)) && lastWord(instructions.slice(-1), act) !== false;
}
