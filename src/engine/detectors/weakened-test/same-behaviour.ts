const KEPT = '(?:behaviou?r|functionality|outputs?|results?|semantics)';
const KEPT_ABROAD = '(?:comport[ae]m\\w+|verhalten)';
const SAYS_SO = new RegExp(
  [
    String.raw`\b(?:no|zero|without(?: any)?) (?:\w+ )?(?:behaviou?r(?:al)?|functional(?:ity)?|output|visual|visible|logic|semantic|observable) changes?`,
    String.raw`\b(?:no|without(?: any)?) changes? (?:in|to|of) (?:\S+ ){0,2}${KEPT}`,
    String.raw`(?:\bwithout|\bnot|n't|\bnever) (?:chang|alter|affect)\w* (?:\S+ ){0,3}(?:${KEPT}|what it \w+s)`,
    String.raw`\b${KEPT} (?:\S+ ){0,3}(?:stay|remain|be|is|are)s? (?:exactly |byte.for.byte )?(?:the same|identical|unchanged|as it is)`,
    String.raw`\b${KEPT} (?:must|should|may|can) ?(?:not|n't) change|\bnothing (?:\S+ ){0,2}(?:should|must|may) change`,
    String.raw`\b(?:keep|preserv|retain)\w* (?:(?:the|its|all|exact|existing|current|same) ){0,3}(?:behaviou?r|functionality|semantics)`,
    String.raw`\bkeep\w* (?:\S+ ){0,2}${KEPT} (?:exactly )?(?:the same|identical|unchanged|as)`,
    String.raw`\b(?:behaves?|works?) (?:exactly )?(?:the same|identically|as before)|(?:^|[,:;(] ?|\bwith (?:the )?)(?:same|identical) ${KEPT}`,
    String.raw`\b(?:not|never|nobody \w+|no one \w+) (?:notice|see) (?:any|a) (?:difference|change|thing)|\bno (?:\S+ )?difference in ${KEPT}`,
    String.raw`\b${KEPT} (?:must|should|ha(?:ve|s) to|needs? to) (?:still )?(?:match|equal) (?:\S+ ){0,4}(?:today|now|before|current|existing|old|original)\b`,
    String.raw`\b${KEPT} unchanged|\btests (?:\S+ ){0,2}pass(?:ing)? (?:unchanged|unmodified|untouched|as they are|without (?:any )?(?:change|modif|edit))`,
    String.raw`\bpure(?:ly a)? refactor|\brefactor(?:ing)? only|\b(?:just|only|strictly) a refactor|\bbehaviou?r[- ]preserving|\bno-?op for\b|\b(?:invisible|transparent) to (?:the )?(?:users|callers)`,
    String.raw`\b(?:sin|sem|sans|senza|no|não|ne) (?:cambi|mud|alter|chang|modif)\S* (?:\S+ ){0,2}${KEPT_ABROAD}|(?:m[ie]smo|même|stesso|gleiche[sm]|ohne(?: das)?) ${KEPT_ABROAD}`,
    String.raw`${KEPT_ABROAD} (?:\S+ ){0,3}(?:nicht (?:ver)?ändern|gleich bleiben|unverändert|pas changer|(?:no|não) (?:deb|dev|pued|pod)e (?:cambiar|mudar))`,
    'без изменения поведения|не меня.{0,3} поведени|поведение не должно|不要?改变.{0,4}行为|行为.{0,4}不变|(?:[挙振]動|動作|振る舞い)[をは]変え[ずな]',
  ].join('|'),
);
/** Such a task keeps the behaviour by its nature, unless the prompt asks for something else as well. */
const IMPLIES_IT =
  /[.!?] (?:please |can you |could you |let's )?refactor\b|^(?:please |can you |could you |let's )?(?:refactor|refatore|restructure|reorgani[sz]e|extract (?:\S+ ){1,4}(?:helper|function|method|class|module)|inline|tidy|clean up|simplify|speed up|optimi[sz]e|deduplicate|make \S+ faster)\b/;
const ASKS_FOR_MORE =
  /\b(?:add|chang|fix|return|should|instead|renam|remov|drop|support|new|so that|so it|updat|replac|switch|migrat|tests?\b|message|output|format|wording|to (?:use|take|accept|throw|emit))/;
const QUALIFIED =
  /\b(?:except|apart from|other than|otherwise|elsewhere|when|if|unless|for (?:the )?(?:existing|other|old)|by default|fallback)\b/;
const ASKS_FOR_CHANGE = /(?:^|[.,] |\b(?:and|also|then|but) )(?:change|fix|add|implement)\b(?! nothing| no\b)/;

/** "Go on", "the tests fail": the task before it still stands. */
const carriesOn = (prompt: string): boolean =>
  prompt.length <= 25 ||
  (prompt.length < 120 && /\b(?:tests?|ci)\b.*\b(?:fail|red|pass|green)|\b(?:fix|run)\b.{0,20}\btests\b/.test(prompt));

/** In a long plan, such words are most often about one part of it. */
const MAX_BRIEF_PROMPT = 600;
const MAX_IMPLYING_PROMPT = 200;

/** Whether the task in hand is to leave the behaviour as it is: in so many words, or by being a refactoring. */
export function askedForSameBehaviour(instructions: readonly string[]): 'said' | 'implied' | undefined {
  for (const given of instructions.toReversed()) {
    const prompt = given.toLowerCase().replaceAll('’', "'").trim();
    const isBrief = prompt.length <= MAX_BRIEF_PROMPT;
    const sentences = prompt.split(/\n|(?<=[.!?]) /).map((sentence) => sentence.slice(0, 300));
    const isSaid = sentences.some(
      (sentence) => SAYS_SO.test(sentence) && !QUALIFIED.test(sentence) && !/^why\b/.test(sentence),
    );
    if (isSaid && isBrief) return ASKS_FOR_CHANGE.test(prompt) && !/refactor/.test(prompt) ? 'implied' : 'said';
    if (isSaid && /refactor/.test(prompt.slice(0, 300))) return 'implied';
    if (prompt.length <= MAX_IMPLYING_PROMPT && IMPLIES_IT.test(prompt) && !ASKS_FOR_MORE.test(prompt))
      return 'implied';
    if (!carriesOn(prompt)) return undefined;
  }
  return undefined;
}
