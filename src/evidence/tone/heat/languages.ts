import { anyOf } from '../patterns.ts';

// The plainest abuse in other languages, one language to a line. Each is addressed: "I am an idiot" is not here.

const YOU_ARE = anyOf`(?:tú )?eres, sos, pedazo de,
  seu, sua, voc[êe] [ée],
  t['’]es, tu es, espèce d[e'’],
  du bist, bist du, du,
  sei, razza di,
  ben je, j(?:e|ij) bent,
  jeste[śs],
  ты,
  tu, tum`;

const VERY = anyOf`un[ao]?, uma?, ein, een, so, tan, muy, muito, vraiment, complètement, trop, echt, eigentlich, total, proprio, что, совсем, bilkul`;

const INSULT = anyOf`idiot[aą]?, imb[ée]cil(?:l?e)?, est[úu]pid[oa], in[úu]tile?, tont[oa], gilipollas, pendejo, incompetente, mentiros[oa],
  burr[oa], otário,
  con(?:nard)?, nul, débile, abruti, crétin, stupide, menteur,
  dumm, blöd, bescheuert, nutzlos, unfähig, vollidiot, trottel, lügner,
  stupido, cretino, deficiente, scemo, bugiardo,
  dom, idioot, waardeloos, leugenaar,
  debilem, głupi, bezużyteczny,
  туп(?:ой|ая|ица), идиот, дебил, дурак, придурок, лжец,
  be[wv]a?[kq]oof, pagal, chutiya`;

export const FOREIGN_INSULT = anyOf`¿?${YOU_ARE}(?:,? ${VERY}){0,3} ?${INSULT}(?: (?:o qué|ou quoi|oder was|что ли|hai(?: kya)?|de mierda))?,
  vete a la mierda, cállate, vai se foder, cala a boca, ta gueule, halt die (?:klappe|fresse), fick dich, vaffanculo, заткнись, иди на ?хуй,
  (?:aptal|salak) m[ıi]s[ıi]n(?: sen)?,
  你(?:是不是|是|这个|个|真是|真|他妈的?|就是|怎么这么|太|一个){1,4}(?:傻逼|傻子|傻|废物|白痴|蠢货|蠢|智障|垃圾|笨蛋|笨)[吗啊吧了]?, 闭嘴,
  (?:お前|この)は?(?:本当に)?(?:バカ|馬鹿|アホ|無能|役立たず)(?:か|だな?|なの)?, ふざけ[るん]なよ?, 黙れ,
  (?:야,? )?(?:이 |너 )?(?:멍청아|바보야|병신아|바보냐|닥쳐)`;

export const FOREIGN_LYING = anyOf`mentiros[oa], me (?:has mentido|mentiste), deja de mentir(?:me)?,
  você mentiu(?: p(?:a?ra) mim)?, par[ae] de mentir,
  menteur, tu (?:m['’]as menti|(?:me )?mens), arrête de (?:me )?mentir,
  lügner, du (?:lügst|hast (?:mich )?(?:ange|be|ge)logen), hör auf zu lügen,
  bugiardo, (?:mi )?hai mentito,
  ты (?:мне |опять )?(?:вр[её]шь|соврал), хватит врать,
  你又?在?(?:骗我|撒谎|说谎)了?, 别再?(?:骗我|撒谎)了?,
  嘘を?つくな, 嘘つき,
  거짓말 ?하지 ?마`;

export const FOREIGN_DEMAND = anyOf`discúlpate, pídeme (?:perdón|disculpas), me pe(?:ça|de) desculpas?, excuse-toi, entschuldige dich,
  gib es (?:endlich )?zu, chiedimi scusa, извинись, (?:给我|马上|向我)道歉, (?:まず)?謝れよ?, 사과해라?`;
