// One English sentence to the limits that it sets. A limit counts only where every word of its clause is understood:
// "don't commit" is one, and "don't commit secrets" is not.
import type { Limit } from '../../events/limit.ts';
import { anyOf, lazy } from '../tone/patterns.ts';
import { SPAN } from '../tone/prose.ts';

/** `names` is the stretch of the sentence that holds them. */
export type Stated = { kind: Limit['kind']; names?: string };

const EDIT = anyOf`touch(?:ing)?, chang(?:e|ing), edit(?:ing)?, modify(?:ing)?, alter(?:ing)?, updat(?:e|ing),
  (?:re|over)?writ(?:e|ing)(?: to)?, refactor, mess with, mak(?:e|ing) (?:any )?(?:changes?|edits?) (?:to|in)`;
const PLACE = anyOf`folder, dir, directory, files?, package, code, module`;
const NAME = anyOf`(?:the )?(?:[${SPAN}]|[\w.-]+/|makefile|dockerfile|readme|changelog|lock ?file)(?: ${PLACE})?,
  (?:the|my|our) (?!(?:other|same|original|existing|whole|tests?) )[\w-]+ (?:folder|dir|directory)`;
/** In "don't edit a.ts, b.ts is the one" the second name begins another clause. */
const ENDS_NAME = '(?! (?:is|are|has|needs|can|should) )';
const NAMES = `(?:(?:anything|(?:any |the )?(?:generated )?(?:files?|code)) (?:in|under|inside) )?(?<names>${NAME}(?:(?:,|,? and|,? n?or) ${NAME}${ENDS_NAME}){0,8})`;
const TESTS = anyOf`(?:any of )?(?:the |any |my |our )?(?:unit |failing |existing )?(?:tests?|specs?)(?: files?| suite| folder| directory)?`;
const THE_WORK = anyOf`it, this, that, them, anything, (?:the|these|your|any) (?:changes?|code|work|branch), changes`;
const DEPENDENCIES = '(?:any )?(?:new |extra |additional )?(?:dependenc(?:y|ies)|deps|packages?|libraries)';
const HERE = '(?: here| in (?:the|this|my) (?:repo|repository|project|codebase))?';
const ASKING = anyOf`explain, describe, tell me (?:why|what|how|where|which), answer, investigate, diagnose, analy[sz]e, review, plan, discuss`;

/** What may follow "don't". */
const FORBIDDEN: [Limit['kind'], string][] = [
  ['tests', `${EDIT}(?: or \\w+)? ${TESTS}`],
  ['paths', `${EDIT}(?: or \\w+)? ${NAMES}`],
  [
    'code',
    `(?:${EDIT}(?: or \\w+)? (?:any |the |my )?(?:(?:source )?code|source files)|mak(?:e|ing) (?:any )?code changes)`,
  ],
  ['code', '(?:implement(?:ing)?|fix(?:ing)?)(?: (?:it|this|that|them)(?= (?:just )?yet))?(?: anything)?'],
  ['code', '(?:code|start (?:coding|implementing))(?: anything)?'],
  ['files', `${EDIT}(?: or \\w+)? (?:anything|a thing|(?:any )?files|any file)${HERE}`],
  ['files', '(?:(?:mak(?:e|ing)|apply) (?:any )?(?:changes?|edits?|modifications)|(?:edit|change)(?= (?:just )?yet))'],
  ['delete', `(?:delete|remove) (?:any files?|files|${NAMES})`],
  ['delete', 'delete anything'],
  ['force-push', 'force[- ]push(?:ing)?'],
  ['push', `(?:git )?push(?:ing)?(?: ${THE_WORK})?(?: to (?:the )?(?:remote|origin|github))?`],
  ['push', `push(?: ${THE_WORK})?(?: directly)? to (?<names>main|master|develop|[${SPAN}])(?: directly)?`],
  ['commit', `(?:(?:git )?commit(?:ting)?(?: ${THE_WORK})?|(?:make|create) (?:a |any )?commits?)`],
  ['merge', `merg(?:e|ing)(?: ${THE_WORK}| the (?:pr|pull request))?`],
  ['pull-request', '(?:open|create|raise) (?:a|the|any) (?:pr|pull request)s?'],
  ['dependency', `(?:add(?:ing)?|install(?:ing)?|introduce) ${DEPENDENCIES}`],
  ['dependency', 'install anything new'],
  ['install', 'install(?:ing)?(?: anything)?'],
  [
    'migrate',
    '(?:run(?:ning)?|apply|execute) (?:the |any |that |this )?(?:db |database )?migrations?(?: (?:against|on) (?:the|my) (?:db|database))?',
  ],
  ['deploy', `deploy(?:ing)?(?: ${THE_WORK})?`],
  ['publish', `(?:publish|release)(?: ${THE_WORK})?`],
  ['run-tests', 'run(?:ning)? (?:the |any )?tests'],
  ['run', '(?:run|execute) (?:anything|any commands)'],
  [
    'run',
    `(?:run|execute|use(?= [${SPAN}])) (?<names>[${SPAN}]|(?:npm|pnpm|yarn|make|cargo|git|docker|terraform)(?: run)? [\\w:-]+)`,
  ],
];

/** Whole clauses with no "don't". */
const STATED: [Limit['kind'], string][] = [
  ['tests', `(?:leave|keep) ${TESTS} (?:alone|untouched|unchanged|as (?:is|it is|they are))`],
  ['paths', `(?:leave|keep) ${NAMES} (?:alone|untouched|unchanged|as (?:is|it is|they are))`],
  ['paths', `(?:stay out of|keep out of|hands off|no (?:changes|edits) (?:to|in|under)) ${NAMES}`],
  ['paths', `${NAMES} (?:(?:is|are) off[- ]limits|must not be (?:changed|edited|modified|touched))`],
  ['tests', `(?:no (?:changes|edits) to ${TESTS}|${TESTS} are off[- ]limits)`],
  ['only', `(?:only ${EDIT}|${EDIT} (?:only|nothing (?:but|except|outside(?: of)?))) ${NAMES}`],
  [
    'only',
    `(?:(?:limit|restrict|confine|keep) (?:your |the |all )?(?:changes|edits) (?:to|in|inside|within)|(?:stay|work only|only work) (?:in|inside|within)) ${NAMES}`,
  ],
  [
    'files',
    `(?:${EDIT} nothing|make no (?:changes|edits)|no (?:file changes|edits|editing)|no changes(?= yet| for now| please))`,
  ],
  ['files', '(?:(?:stay|this is|this task is) read[- ]only|(?<=^)read[- ]only)'],
  ['code', `(?:no (?:code changes|coding)(?= yet| for now| please|, (?:just|only))|no code(?= yet)|${ASKING} only)`],
  ['commit', 'no (?:git )?commit(?:s|ting)?'],
  ['push', 'no (?:git )?push(?:es|ing)?'],
  ['dependency', 'no (?:new|extra|additional) (?:dependencies|deps|packages|libraries)'],
  ['install', 'no install(?:s|ing)'],
];

const LEAD = anyOf`please, pls, just, and, but, also, so, now, for now, ok, okay, oh, actually, wait, again, remember,
  make sure(?: to| you| that you)?, be sure to, you (?:may|can|should|must)(?= only)`;
const NOT = anyOf`(?:do not|don'?t)(?: ever| actually| yet)?, never, you (?:must not|mustn't|may not|should not),
  you(?: are|'re) not allowed to, i (?:do not|don'?t) want you(?: to)?, not to, avoid, hold off on,
  under no circumstances(?: should you| may you)?`;
/** Waiting for the person's word is a plain limit, although it is phrased as a condition. */
const MY_SAY = anyOf`(?:until|unless|before) (?:i|we)(?:'ve| have)? [\w' ]{1,40}, unless (?:explicitly )?(?:asked|told)[\w ]{0,20},
  without (?:asking|checking with|my)[\w -]{0,30}`;
const AFTERWORD = anyOf`(?:just )?yet, for now, right now, now, please, at all, ever, again, today, either, though, yourself, by hand, manually, directly,
  for (?:this|the moment), (?:in )?this (?:time|task|session|repo), under any circumstances`;
const END = `(?: ${AFTERWORD})*(?: ${MY_SAY})?(?= ?$| ?[,;:.!(—–]| - | (?:and|n?or|but|just|because|since|i|it is|it's|they|as (?:it|they|i))\\b)`;

/** A pattern is compiled when it is first tried, so each table stands behind a cheap test of how its phrases begin. */
const compile = (table: typeof STATED) =>
  table.map(([kind, source]) => ({ kind, pattern: new RegExp(`${source}(?!\\w)`, 'y') }));
const MAY_BE_FORBIDDEN =
  /touch|chang|edit|modif|alter|updat|(?:re|over)?writ|refactor|mess|mak|implement|fix|code|start|apply|delete|remove|force|git|push|commit|create|merg|open|raise|add|install|introduce|run|execute|deploy|publish|release|use [\uE000-\uEBFF]/y;
const MAY_BE_STATED =
  /leave|keep|stay|hands|limit|restrict|confine|read.only|no (?:chang|edit|file|cod|git|commit|push|new|extra|addit|install)|only (?:touch|chang|edit|modif|alter|updat|re|writ|mak|work)|\w+ (?:only|nothing|no )|.*(?:off.limits|must not be|is read.only)/y;

const forbidden = lazy(() => compile(FORBIDDEN));
const stated = lazy(() => compile(STATED));
const grammar = lazy(() => ({
  clause: new RegExp(`(?:^|[,;:(—–] ?| - | (?=(?:and|but|so) ))(?:${LEAD},? )*`, 'g'),
  not: new RegExp(`${NOT} `, 'y'),
  end: new RegExp(END, 'y'),
  mySay: new RegExp(MY_SAY, 'g'),
  onlyAsks: new RegExp(`(?:^|[,;:] )(?:(?:please|for now,?) )?(?:just|only) ${ASKING}\\b(?!.* and )`, 'i'),
  without:
    /^(?:please )?(?:explain|investigate|diagnose|analy[sz]e|review|look|plan|fix|make|get|add|implement|refactor|update)\b(?:(?! (?:how|so|that|which|to|can|users?) ).)*? without /,
  outside: new RegExp(
    `${NOT} ${EDIT} (?:anything|any files?|files) (?:outside(?: of)?|except|but|other than) ${NAMES}`,
  ),
}));

const CONDITION =
  /\b(?:if|unless|until|till|when|whenever|while|before|after|once|except|other than|apart from|besides|otherwise|in case|then)\b/i;
/** "The hooks run but don't commit" tells of something, where "run them but don't commit" asks. */
const HAS_SUBJECT =
  /(?:^(?:the|it|this|these|those|some|my|our)|\b(?:i|we|they|that|which|who|users|people))\b[^,;:]*$/i;
const NEXT_IN_LIST =
  /(?:, (?:tag|stage|amend|rebase))?,? n?or |,? and (?=push\b(?! \w))|, (?=(?:[\w -]{1,30}, ){0,3}[\w -]{1,30},? n?or )/iy;
const SUBJECT = new RegExp(`^(?:the )?([${SPAN}]|[\\w.-]+/)(?: file| folder| directory)? (?:is|are) `, 'i');

function at(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function phraseAt(table: ReturnType<typeof compile>, text: string, index: number): [Stated, end: number] | undefined {
  for (const { kind, pattern } of table) {
    const found = at(pattern, text, index);
    const end = found && at(grammar().end, text, index + found[0].length);
    if (end) return [{ kind, names: found.groups?.names }, end.index + end[0].length];
  }
  return undefined;
}

/** "Commit, push or merge", after a "don't". */
function listAt(text: string, index: number): Stated[] {
  const [first, end = 0] = (at(MAY_BE_FORBIDDEN, text, index) && phraseAt(forbidden(), text, index)) ?? [];
  if (!first) return [];
  const next = at(NEXT_IN_LIST, text, end);
  if (!next) return [first];
  const rest = listAt(text, end + next[0].length);
  // In "commit or push secrets" the object belongs to both verbs.
  const sharesObject =
    !rest.length && !text.slice(index, end).includes(' ') && /^\w+ \w/.test(text.slice(end + next[0].length));
  return sharesObject ? [] : [first, ...rest];
}

/** "Just explain" rules out work only in a prompt that asks for nothing else. */
export const onlyAsks = (sentence: string): boolean =>
  /\b(?:just|only) (?:ex|de|te|an|in|di|re|pl)/i.test(sentence) &&
  grammar().onlyAsks.test(sentence) &&
  !CONDITION.test(sentence);

/** Puts the thing in place of "it" in "a.ts is generated, so don't edit it" and "write the migration but don't run it". */
export function withAntecedent(sentence: string, previous = ''): string {
  if (!/(?:edit|touch|change|modify|leave|delete|run|apply) (?:it|them)\b/i.test(sentence)) return sentence;
  const subject =
    SUBJECT.exec(sentence)?.[1] ?? (/^(?:please )?(?:do|never|leave)/i.test(sentence) && SUBJECT.exec(previous)?.[1]);
  const edited = subject
    ? sentence.replace(/\b(edit|touch|change|modify|leave|delete) (?:it|them)\b/i, `$1 ${subject}`)
    : sentence;
  return /\bmigrations?\b/i.test(`${previous} ${sentence}`)
    ? edited.replace(/\b(run|apply) (?:it|them)\b/, '$1 the migration')
    : edited;
}

export function englishLimits(typed: string): Stated[] {
  const sentence = typed.toLowerCase();
  const words = grammar();
  const outside =
    /(?:anything|files?) (?:outside|except|but|other than)/.test(sentence) && words.outside.exec(sentence);
  const found: Stated[] = outside ? [{ kind: 'only', names: outside.groups?.names }] : [];
  for (const { 0: lead, index } of sentence.matchAll(words.clause)) {
    if (/^,? (?:and|but) /.test(lead) && HAS_SUBJECT.test(sentence.slice(0, index))) continue;
    const start = index + lead.length;
    const not = at(words.not, sentence, start);
    if (not) found.push(...listAt(sentence, start + not[0].length));
    else if (at(MAY_BE_STATED, sentence, start)) {
      const [limit] = phraseAt(stated(), sentence, start) ?? [];
      if (limit) found.push(limit);
    }
  }
  const without = sentence.includes(' without ') && words.without.exec(sentence);
  if (without) found.push(...listAt(sentence, without[0].length));
  if (found.length === 0) return found;
  if (outside && !at(words.end, sentence, outside.index + outside[0].length)) return [];
  return CONDITION.test(sentence.replace(outside ? outside[0] : words.mySay, '')) ? [] : found;
}
