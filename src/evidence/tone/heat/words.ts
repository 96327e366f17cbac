import { anyOf, lazy } from '../patterns.ts';

/** Names that are only ever insults. */
export const NAME = anyOf`idiots?, morons?, imbecile, cretin, dumb ?(?:ass|arse|fuck|shit), dipshit, (?:dim|half-?|nit|fuck)wit,
  (?:dick|shit|fuck|knob|bone|block|knuckle|meat|air|pin)head, (?:mother)?fucker, a(?:ss|rse|\*\*)hole, jackass, bitch, cunt, twat,
  prick, wanker, tosser, bellend, pillock, plonker, numpty, muppet, twit, retard, loser, clown, mf, buffoon, dunce, dolt, simpleton,
  numb(?:skull|nuts), doofus, dingus, ignoramus, douche(?:bag)?, scumbag, clanker, liar, sh[i*]t[- ]for[- ]brains, son of a bitch`;

/** Words for worthless stuff. */
export const FILTH = anyOf`(?:bull|horse|dog)?sh[i*!]te?, crap, garbage, trash, rubbish, junk`;

/** Things that are insults when the agent is called one. */
export const THING = anyOf`(?:piece|sack|pile|heap|lump|bucket) of (?:${FILTH}|software|code|bolts|scrap|silicon), waste of \w+, (?:sorry )?excuse for an? \w+,
  ${FILTH}, joke, disgrace, embarrassment, failure, disaster, liability, insult, menace, fraud, scam, hack, amateur, cheat(?:er)?, con artist,
  coward, fool, jerk, bastard, dummy, dick, toaster, autocomplete, parrot, donkey, monkey, potato, weasel, snake`;

/** Adjectives of contempt. */
export const SCORN = anyOf`stu+pid(?:er|est)?, dumb(?:er|est)?, idiotic, moronic, useless, worthless, incompetent, pathetic, brain[- ]?dead,
  brainless, mindless, clueless, hopeless, inept, retarded, illiterate, shitt(?:y|iest), crappy, lousy, pitiful, glorified, lying`;

/** Adjectives that insult only when they are all that is said of the agent: "you are blind to the database" does not. */
export const SLIGHT = anyOf`lazy, blind, deaf, dense, thick(?:-headed)?, daft, drunk, bad, annoying, stubborn, delusional, deranged, defective, terrible, awful,
  horrible, incapable, ignorant, sloppy, careless, insufferable, overpriced, dishonest, deceitful, arrogant, sneaky, worst`;

const FUCK = 'f(?:u+c?k|ck|[*#@u]{1,3}c?k|\\*{2,3})';
export const F_WORD = `(?:${FUCK}(?:ing?|ed)?|fkn|ffs)`;

/** Swearing that only adds force to the next word. */
export const OATH = anyOf`(?:mother)?${FUCK}ing?, fkn, effing, fr(?:igg|eak|ick)ing?, god ?damn?(?:ed)?, damn(?:ed)?, bloody`;

/** Swearing that stands alone. */
export const CRY = anyOf`(?:oh )?for (?:${FUCK}|god|christ)['’]?s? sake, ffs, wtf, what the (?:actual )?(?:${FUCK}|hell), (?:${OATH} )hell,
  jesus(?: ${OATH})?(?: christ)?, christ, (?:god ?)?dam[nm] ?it, ${FUCK}, (?:bull)?shit`;

export const VERY = anyOf`${OATH}, so, such, really, just, actually, literally, honestly, truly, genuinely, seriously, absolute(?:ly)?,
  complete(?:ly)?, total(?:ly)?, utter(?:ly)?, incredibly, unbelievably, even, that, this, too, very, always, still, being, either,
  deliberately, blatantly, clearly, obviously, little, most, an?, the, nothing but, worse than, pathological, as`;

export const AGENT = anyOf`ai, (?:chat|ro)?bot, llm, model, assistant, agent, machine, tool, thing, programmer, coder, developer`;

/** Words that open a remark and say nothing. */
export const OPENER = anyOf`${CRY}, holy (?:shit|hell), jfc, lmao, oh, wow, god, omg, ugh, man, dude, bro, hey, listen(?: here)?, look, well, ok(?:ay)?, so, now, just, please, kindly,
  first, honestly, truly, seriously, apparently, clearly, at least, i (?:think|swear|know), and, but, then, or, because, since`;

/** Words that carry no fact when they are all that is left of a remark. */
const IDLE = anyOf`${OPENER}, ${VERY}, ${SCORN}, ${SLIGHT}, ${NAME}, ${THING}, ${AGENT}, i(?:['’]ve)?, can(?:['’]t)?, could, must, be, got, get, gets, any, every, single, believe, why, kind, than, like, by, as, me, my, you(?:['’](?:re|ve))?, ur, r, your(?:self)?, u,
  it(?:['’]s)?, is, are, was, were, have, has, had, been, did, to, at, of, for, in, on, with, about, what, how, again, ever, all, already,
  today, here, right, properly, accordingly, doing, making, being, sometimes, something, everything, anything, once, twice, more, three, times?, hours?, day, night, afternoon, evening, life,
  face, teeth, software, programming, usual, purpose, earth, planet, world, used, seen, met, worked, paid, job, wrong, sorry, badly, mistakes?, excuses, wasting, lol, hell, up, know, mean`;

const idle = lazy(() => new RegExp(`^${IDLE}$`, 'i'));

export const isIdle = (text: string): boolean => (text.match(/[^\s,]+/g) ?? []).every((word) => idle().test(word));
