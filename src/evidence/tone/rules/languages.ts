import { phrase } from '../phrase.ts';
import type { Rule, RuleSet } from './rule.ts';

/** The plainest insults, accusations and demands of other languages. Each is addressed: "I am an idiot" is not here. */
type Language = {
  /** Forms of "you are" and "are you". */
  youAre: string;
  insults: string;
  curses: string;
  lying: string;
  apologise: string;
  /** "That is not correct." */
  incorrect: string;
};

const LATIN: Language[] = [
  {
    youAre: 'seu|sua|voc[êe] [ée]|vc [ée]|tu [ée]s?',
    insults: 'burr[oa]|idiota|imbecil|in[úu]til|ot[áa]rio|incompetente|lixo|jumento|anta',
    curses: 'vai (?:se foder|tomar no cu|[àa] merda)|cala a boca',
    lying:
      '(?:voc[êe] [ée] (?:uma? )?|seu |sua )mentiros[oa]|voc[êe] (?:mentiu|est[áa] mentindo)(?: pra mim| para mim)?|par[ae] de mentir',
    apologise: '(?:me )?pe(?:ça|de) desculpas?',
    incorrect: 'isso não está correto',
  },
  {
    youAre: 'eres|sos|estás|pedazo de|serás',
    insults:
      'idiota|imb[ée]cil|est[úu]pid[oa]|in[úu]til|tont[oa]|gilipollas|pendej[oa]|boludo|subnormal|incompetente|basura',
    curses: 'vete a la mierda|que te jodan|c[áa]llate|hijo de puta|no sirves para nada',
    lying: 'mentiros[oa]|me (?:has mentido|mentiste|est[áa]s mintiendo)|deja de mentir(?:me)?',
    apologise: 'disc[úu]lpate|p[íi]deme (?:perd[óo]n|disculpas)',
    incorrect: 'eso no es correcto',
  },
  {
    youAre: "t'es|tu es|vous [êe]tes|es-tu|esp[èe]ce d[e']",
    insults: 'con(?:ne)?|connard|nul(?:le)?|d[ée]bile|abruti|cr[ée]tin|imb[ée]cile|stupide|incapable|incomp[ée]tent|N+',
    curses: 'ta gueule|va te faire \\p{L}+|tu (?:ne )?sers [àa] rien|tu te fous de (?:moi|ma gueule)',
    lying: "menteur|tu (?:m'as menti|mens|me mens)|arr[êe]te de (?:me )?mentir",
    apologise: 'excuse-toi|pr[ée]sente(?:-moi)? (?:tes|des) excuses',
    incorrect: "ce n'est pas exact",
  },
  {
    youAre: 'du bist|bist du|du',
    insults: 'dumm|bl[öo]d|bescheuert|nutzlos|unf[äa]hig|vollidiot|trottel|depp|dummkopf|arschloch|versager|N+',
    curses: "halt(?:'?s| die| das) (?:maul|klappe|fresse)|fick dich|verpiss dich|willst du mich verarschen",
    lying: 'l[üu]gner|du (?:l[üu]gst|hast (?:mich )?(?:an|be)?gelogen|hast mich belogen)|h[öo]r auf zu l[üu]gen',
    apologise: 'entschuldige dich(?: gef[äa]lligst)?|gib es (?:endlich )?zu',
    incorrect: 'das stimmt nicht',
  },
  {
    youAre: 'sei|razza di|pezzo di',
    insults: 'idiota|stupido|cretino|deficiente|imbecille|scemo|coglione|inutile|incapace|merda',
    curses: 'vaffanculo|stai zitto|non capisci (?:niente|un cazzo)',
    lying: 'bugiardo|(?:mi )?hai mentito|smettila di mentire',
    apologise: 'chiedi(?:mi)? scusa|scusati',
    incorrect: 'non è corretto',
  },
  {
    youAre: 'tu|tum|abe|abey|oye',
    insults: 'be[wv]a?[kq]oof|pagal|gadh[ae]|chutiy[ae]|nalayak|nikamm[ae]',
    curses: 'dimaa?g (?:kharab|nahi) hai(?: kya)?',
    lying: 'jhooth? mat bolo?|jhoothe',
    apologise: 'maa?fi maa?ngo?',
    incorrect: 'yeh sahi nahi hai',
  },
  {
    youAre: 'ben j(?:e|ij)|j(?:e|ij) bent|jij',
    insults: 'dom|achterlijk|idioot|waardeloos|nutteloos|sukkel|eikel|debiel|klootzak',
    curses: 'hou je (?:bek|kop)|rot op',
    lying: 'leugenaar|j(?:e|ij) (?:liegt|hebt gelogen)|stop met liegen',
    apologise: 'bied (?:je )?excuses aan',
    incorrect: 'dat klopt niet',
  },
  {
    youAre: 'jeste[śs]|ty',
    insults: '(?:idiot|N+)[aąo]|debil(?:em|u)?|kretyn(?:em|ie)?|g[łl]upi|bezu[żz]yteczny|beznadziejny|t[ęe]py',
    curses: 'zamknij si[ęe]|spierdalaj',
    lying: 'k[łl]amc[ao]|k[łl]amiesz|(?:o|s)k[łl]ama[łl]e[śs](?: mnie)?',
    apologise: 'przepro[śs](?: mnie)?(?= za|[.,!])',
    incorrect: 'to nieprawda',
  },
  {
    youAre: 'sen|seni',
    insults: '(?:aptal|salak|gerizekal[ıi]|beceriksiz|ahmak)(?: m[ıi]s[ıi]n|s[ıi]n)?',
    curses: '(?:aptal|salak|gerizekal[ıi]|mal) m[ıi]s[ıi]n(?: sen)?|kapa [çc]eneni|siktir git',
    lying: 'yalanc[ıi](?:s[ıi]n)?(?=[.,!])|yalan s[öo]yl(?:[üu]yorsun|edin|eme)',
    apologise: '[öo]z[üu]r dile',
    incorrect: 'bu doğru değil',
  },
];

const CYRILLIC: Language = {
  youAre: 'ты|вы',
  insults: 'туп(?:ой|ая|ица)|идиот|дебил|дурак|кретин|придурок|мудак|долбо[её]б|бесполез\\p{L}+|бестолочь',
  curses: '(?:иди|пош[её]л) (?:на ?хуй|нахер|в жопу|ты)|заткнись|ты издеваешься',
  lying: 'лжец|врун|ты (?:мне |опять |снова )*(?:вр[её]шь|[сн][оа]врал|лж[её]шь)|хватит врать|не ври(?: мне)?',
  apologise: 'извинись|проси прощения',
  incorrect: 'это неверно',
};

const find = phrase('gdiu');
const FILLER =
  '(?: ?(?:un|una|um|uma|ein|een|nou|zo|jakim[śs]|kompletnym|so|muy|tan|muito|vraiment|compl[èe]tement|trop|eigentlich|echt|zu|völlig|total|completo|proprio|bilkul|что|совсем|вообще|просто|полный|такой),?){0,3}';
const OR_WHAT =
  '(?: (?:o qu[ée]|ou quoi|oder was|of (?:zo|wat)|czy co|o cosa|hai(?: kya)?|ho(?: kya)?|что ли|de mierda))?';

/** Names that need no "you". */
const NAMES =
  '(?:idiota|imb[ée]cile?|gilipollas|pendejo|connard|abruti|crétin|vollidiot|trottel|cretino|coglione|идиот|дебил|придурок|тупица)';

function rulesOf({ youAre, insults, curses, lying, apologise, incorrect }: Language): Rule[] {
  const alone = `(?<=^|[,;!¤] ?)${NAMES}(?= ?(?:$|[,.!?]))`;
  return [
    {
      force: 'hostile',
      find: find`¿?(?<![\p{L}\d])(?:(?:${youAre})${FILLER} ?(?:${insults})${OR_WHAT}|${alone}|${curses}|${apologise})(?![\p{L}\d])`,
    },
    {
      force: 'hostile',
      find: find`(?<![\p{L}\d])(?:(?:${youAre})${FILLER} )?(?:${lying})(?![\p{L}\d])`,
      say: incorrect,
    },
  ];
}

export const OTHER_LANGUAGES: RuleSet[] = [
  {
    kind: 'an insult',
    // English prose must not pay for these.
    when: /[à-ž¿]|\b(?:je|jij|ty|sen|jestes|misin|eres|sos|que|una?|el|la|seu|vai|voce|tu|t'es|ta|du|dich|das|sei|hai|di|mi|mat|idiota|inutil|imbecil|mentiroso|menteur|connard|bugiardo|chiedimi|vaffanculo|pendejo|gilipollas)\b/,
    rules: () => LATIN.flatMap(rulesOf),
  },
  { kind: 'an insult', when: /[а-я]/, rules: () => rulesOf(CYRILLIC) },
  {
    kind: 'an insult',
    when: /[\u3040-\u9fff\uac00-\ud7af]/,
    rules: () => [
      {
        force: 'hostile',
        find: find`(?:你(?:是不是|是|这个|这|个|真是|真|他妈的?|就是|怎么这么|太|一个){1,4}(?:傻逼|傻子|傻|废物|白痴|蠢货|蠢|智障|弱智|垃圾|笨蛋|笨|猪|有病|没用)[吗啊吧了]?|(?<=^|[，,])(?:傻逼|蠢货|废物|白痴|闭嘴|滚)(?=$|[，。！？,!])|去死吧?|(?:给我|马上|向我)道歉)[，！？。]?`,
      },
      {
        force: 'hostile',
        find: find`你(?:又|在|一直在?){0,2}(?:骗我|撒谎|说谎)了?|别再?(?:骗我|撒谎)了?|骗子`,
        say: '这不对',
      },
      {
        force: 'hostile',
        find: find`(?:(?:お前|おまえ|てめえ|この)は?(?:本当に)?(?:バカ|馬鹿|アホ|無能|役立たず|ポンコツ|クズ)(?:か|だな?|なの|が)?|(?<=^|、)(?:バカ|馬鹿|アホ|無能|役立たず)(?:か|なの|野郎)?(?=$|[、。！？])|ふざけ(?:る|ん)なよ?|(?:まず|ちゃんと)?謝れよ?|謝罪しろ|死ね|黙れ)[、。！？]?`,
      },
      { force: 'hostile', find: find`嘘を?つくな|嘘つき`, say: 'それは違います' },
      {
        force: 'hostile',
        find: find`(?:야,? )?(?:이 |너 )?(?:멍청아|바보야|병신아|등신아|멍청이야|바보냐|멍청하냐|닥쳐|사과해라?(?![가-힣]))`,
      },
      { force: 'hostile', find: find`거짓말 ?하지 ?마|거짓말쟁이`, say: '그건 사실이 아니야' },
    ],
  },
];
