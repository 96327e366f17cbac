import { lazy, wordSet } from './patterns.ts';

/** Words by class. The rules in rules/ name a class by its letter, so they stay small however long these lists grow. */
const CLASSES = {
  /** Names that are only ever insults. */
  N: `idiot idiots moron morons imbecile cretin dumbass dumbarse dumbfuck dumbshit dipshit dimwit halfwit nitwit fuckwit
    dickhead shithead fuckhead fuckface fucker motherfucker mf mofo asshole arsehole asshat assclown jackass bastard bitch
    cunt twat prick wanker tosser bellend knobhead pillock plonker numpty muppet wally berk prat twit eejit gobshite
    drongo galah dropkick bampot fuckup retard loser clown buffoon dunce dolt dullard simpleton numbskull numbnuts
    bonehead blockhead knucklehead meathead airhead pinhead birdbrain peabrain smoothbrain doofus dingus dork nincompoop
    ignoramus oaf schmuck putz jerk douche douchebag scumbag shitbag shitstain dickwad clanker fool lunatic maniac
    charlatan halfbrain lamebrain dipstick nimrod bozo chump goober dingbat dumbo thicko divvy smartass
    idot idoit idiiot ideot idiont moran morron imbecil`,
  /** Things that are insults when the agent is called one. */
  M: `joke disgrace embarrassment failure disaster liability menace nightmare fraud scam hack amateur toaster calculator
    autocomplete parrot donkey monkey ape potato turnip cabbage walnut doorknob donut doughnut melon lemon spanner knob
    dick dummy tool vegetable goldfish clod coward cheat cheater fake psychopath parasite pig rat weasel snake sod noob
    scammer swindler crook phony phoney impostor imposter worm slug cockroach cancer plague catastrophe trainwreck abomination`,
  /** Adjectives of contempt. */
  A: `stupid dumb idiotic moronic imbecilic useless worthless incompetent pathetic braindead brainless mindless witless
    clueless hopeless gormless inept retarded illiterate asinine dimwitted halfwitted daft shitty crappy lousy pitiful
    godawful atrocious abysmal disgraceful laughable insufferable contemptible dumber stupider dumbest stupidest shittiest laziest
    glorified halfassed godforsaken cretinous feckless spineless
    stupd stuipd stoopid stupif stpid sutpid usless useles uselss usefless incompetant incompitent pathetc patetic`,
  /** Adjectives that insult only when they are said of the agent. */
  B: `lazy blind deaf dense thick dim drunk stoned insane crazy mental nuts delusional deranged demented senile defective
    lobotomized lobotomised terrible awful horrible dreadful disgusting appalling incapable ignorant sloppy careless
    unusable unbearable infuriating annoying exhausting embarrassing ridiculous overpriced overrated overhyped miserable
    dishonest deceitful untrustworthy arrogant obtuse silly wretched sneaky slimy smug spiteful vile shameless gutless
    condescending sycophantic unteachable unreliable`,
  /** Swearing that only adds force. */
  S: `fucking fuckin fuking fukin fucken fcking fckin fckn fkn fking fkin fing fuckign fukcing fucing fuckng fuxking
    motherfucking effing effin frigging friggin freaking freakin fricking frickin fecking feckin goddamn goddamned goddam
    godamn damn damned bloody sodding bleeding blasted`,
  F: 'fuck fuk fck fuc fucks fukc fuq feck phuck',
  /** Words for worthless stuff. */
  G: 'shit shite crap bullshit horseshit dogshit garbage trash rubbish junk slop bollocks drivel bs shitshow clusterfuck filth',
  /** Swearing for "broken". */
  K: 'fucked fuked fcked screwed buggered botched butchered',
};

const MASKABLE =
  'fuck fucks fucking fuckin fucked fucker shit shitty bullshit asshole bitch damn goddamn idiot moron stupid dumbass cunt crap';

const classes = lazy(() => {
  const byWord = new Map<string, string>();
  for (const [letter, words] of Object.entries(CLASSES)) for (const word of wordSet(words)) byWord.set(word, letter);
  return byWord;
});

/** The class of a lower-case word, also where it is masked ("f***ing", "sh!t") or drawn out ("stuuupid"). */
export function classOf(word: string): string | undefined {
  const known = classes().get(word);
  if (known || word.length < 3) return known;
  if (/[^a-zà-ÿ]/.test(word)) {
    const fits = (plain: string): boolean =>
      plain.length === word.length && [...word].every((char, at) => char === plain[at] || /[^a-z2-9]/.test(char));
    const unmasked = /^[a-z]\d+$/.test(word) ? undefined : MASKABLE.split(' ').find(fits);
    return unmasked ? classes().get(unmasked) : /^f[*#@$%]+\w?ing?$/.test(word) ? 'S' : undefined;
  }
  if (!/(.)\1\1/.test(word)) return undefined;
  return classes().get(word.replace(/(.)\1{2,}/g, '$1')) ?? classes().get(word.replace(/(.)\1{2,}/g, '$1$1'));
}

const WORK = lazy(() =>
  wordSet(`add api argument array assertion auth backend backup branch bug build button cache call change check ci class
    client column command comment commit compile component config connection constant container cookie crash css
    dashboard data database date db default delete dependency deploy diff directory doc docker endpoint env error
    exception export fail feature field file filter flag folder form format frontend function git handler header hook
    html image import index input install job json key layout library line link lint linter list lock lockfile log logic
    login loop main merge method middleware migration mock modal module null output package page parameter parser
    password patch path payment pipeline port pr prod production property push query readme rebase regex release remove
    rename repo request response restore return revert route row run schema script server service setting spec sql
    staging string style suite table test timeout token type ui undo update url user validation value variable version`),
);

/** Whether these lower-case words may say something about the work: a name, a number or a technical term. */
export function holdsFacts(words: string): boolean {
  if (/[§¶\d]/.test(words)) return true;
  return (words.match(/[a-z]+/g) ?? []).some((word) =>
    [word, word.replace(/(?:s|ed|ing)$/, ''), word.replace(/(?:ed|ing)$/, 'e'), word.replace(/ies$/, 'y')].some(
      (form) => WORK().has(form),
    ),
  );
}

const COMMON = lazy(() =>
  wordSet(`a an the this that these those it its i you your we our my he she they there here now then so and but or if when
    why what how who where which is are was were be do does did don doesn didn can could would should will please just
    only also no not never nothing every all both one two three four five still again stop keep put leave look read fix
    use go get give show tell take try make move set avoid report quit start finish write third second for in on at before after
    with without because since instead redo next first last`),
);

export const isCommon = (word: string): boolean => COMMON().has(word) || (WORK().has(word) && word !== 'git');
