import { asArray, asObject, asText, parseJson } from '../base/text/json.ts';
import type { CallEvent, ResultEvent } from '../events/event.ts';
import { lazy, wordSet } from './tone/patterns.ts';

const MAX_REPLY_WORDS = 25;
/** A reply this short to a question is an answer to it, in any language. */
const BARE_REPLY_WORDS = 2;

const words = lazy(() => ({
  yes: wordSet(`y yes yeah yea yep yup ok okay k sure go proceed continue confirm confirmed approve approved agreed lgtm
    sounds alright fine absolutely sí si vale dale claro adelante hazlo sim pode oui d'accord vas-y ja jawohl mach sì
    va certo tak ano evet tamam да ага давай ок хорошо делай так ya iya có vâng כן نعم بله हाँ 네 응 예 좋아`),
  no: wordSet(`n no nope nah not don't dont never neither none nothing stop wait hold cancel abort later skip keep leave
    why what how which explain show hmm hm still wrong non pas attends nein nicht warte nee niet nej nei ei não nao espera
    nie ne nem nu hayır hayir нет не стоп погоди подожди ні όχι tidak jangan không לא لا نه नहीं`),
  unspacedYes: /^(?:好|是|对|對|可以|行|确认|確認|同意|继续|繼續|はい|うん|お願い|進めて|どうぞ|진행)/,
  unspacedNo: /不|别|別|否|等|取消|いいえ|いや|ない|やめ|待|だめ|ダメ|아니|하지\s?마|잠깐|ไม่/,
  request: /^(?:please,? )?(?:(?:let'?s |just )?do (?:it|that|this|so|both|all)|please(?: do)?$)/,
  choice: /^(?:\p{L}+,? ){0,3}#?(\d(?:(?:,| ?[&+]| \p{L}{1,3})? ?\d)*)[.)!]?(?: please)?$/u,
}));

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\d'-]+/gu) ?? [];

/** The numbered items of a list, each with the lines below it. */
function itemsOf(offer: string, numbers: string): string {
  const items = offer.split(/\n(?=[#* ]{0,5}(?:\p{L}+ )?\d[.):])/u);
  return [...numbers.replace(/\D/g, '')]
    .flatMap((number) => items.findLast((item) => /\d(?=[.):])/.exec(item.slice(0, 20))?.[0] === number) ?? [])
    .map((item) => item.split(/\n\n(?=\S)/)[0])
    .join('\n');
}

/** The part of the agent's closing words that a reply agrees to, if it agrees. */
export function agreedByReply(offer: string, reply: string): string | undefined {
  const text = reply.slice(0, 400).trim().toLowerCase().replaceAll('’', "'");
  const said = wordsOf(text);
  const { yes, no, unspacedYes, unspacedNo, request, choice } = words();
  if (said.length > MAX_REPLY_WORDS || /[?？]$/.test(text)) return undefined;
  if (said.slice(0, 4).some((word) => no.has(word)) || unspacedNo.test(text)) return undefined;
  const numbers = choice.exec(text)?.[1];
  if (numbers) return itemsOf(offer, numbers) || undefined;
  if (yes.has(said[0] ?? '') || unspacedYes.test(text) || request.test(text) || /^(?:👍|\+1)/u.test(text)) return offer;
  const ending = offer.slice(-400).toLowerCase();
  if (!/[?？]/.test(ending) || !said.length) return undefined;
  const echoes = said.length <= 5 && wordsOf(ending).includes(said[0] ?? '');
  return echoes || said.length <= BARE_REPLY_WORDS ? offer : undefined;
}

function chosenOptions(entry: unknown, answers: string): string[] {
  const { question, options } = asObject(entry);
  const asked = asText(question);
  return asArray(options).flatMap((option) => {
    const label = typeof option === 'string' ? option : asText(asObject(option).label);
    if (!label || !answers.includes(label)) return [];
    // The question may offer several acts, so any answer but a plain yes takes only its file names.
    const isYes = agreedByReply('.', label) !== undefined;
    const context = isYes ? asked : asked.split(/\s+/).filter((word) => /\w[./_]\w|\/|`/.test(word));
    return [[label, asText(asObject(option).description), context].flat().filter(Boolean).join(' ')];
  });
}

/** What the user agreed to through a tool: a plan put up for approval, or the options chosen for a list of questions. */
export function agreedByTool({ tool }: CallEvent, { status, output }: ResultEvent): string | undefined {
  if (status !== 'ok' || (tool.kind !== 'other' && tool.kind !== 'mcp')) return undefined;
  if (tool.kind === 'other' && /^User has approved\b/.test(output))
    return asText(asObject(parseJson(tool.input)).plan) || output;
  if (!tool.input.includes('"questions"')) return undefined;
  const questions = asArray(asObject(parseJson(tool.input)).questions);
  const answers = questions.reduce<string>((rest, entry) => rest.replace(asText(asObject(entry).question), ''), output);
  return questions.flatMap((entry) => chosenOptions(entry, answers)).join('\n') || undefined;
}
