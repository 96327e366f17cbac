import { oneLine } from '../../base/text/plain.ts';
import type { MessageTone } from '../../events/tone.ts';
import { lazy, phrase } from '../tone/patterns.ts';

const MAX_CAUSE_LENGTH = 200;

const words = lazy(() => ({
  cause: phrase()`
    \broot cause\b|\b(?:the|real|actual|underlying) (?:\w+ )?(?:issue|problem|bug|cause|culprit)(?: here)?(?: (?:is|was)\b(?! (?:now |fully )?(?:fixed|resolved|solved|gone))|:)|^(?:issue|problem|cause|bug):
    |\bi (?:found|see) (?:it\b|the (?:\w+ )?(?:issue|problem|bug|cause))|^found (?:it|the (?:\w+ )?(?:issue|problem|bug|cause))|\b(?:caused by|was causing|that'?s why|(?:fail|happen|break|occur)\w* because)\b
    |(?:el|o) problema (?:es|era|é|está|estaba|estava)|\bcausa\b|le problème (?:est|était|vient|venait)|\bursache|das problem (?:ist|war|lag|liegt)|il problema (?:è|era)|причин[аы]|проблема (?:в |была)|原因|根因|问题(?:是|在|出在)|問題は|원인|문제는`,
  fix: phrase()`
    \bfix(?:ed|es)?\b|\b(?:resolved|solved)\b|\bshould (?:now |\w+ly )?(?:work|be|show|no longer|load|render|pass)|\bshould now\b|\btry (?:it |that |this )?(?:again|now)|\bnow works|\bworks now
    |arregl|corregi|solucion|corrig|resolvi|résolu|behoben|risolto|corrett|исправ|修复|修復|修正|解决|直しました|수정|해결`,
  untried: phrase()`
    (?:\bnot|n't|\bunable to|\bwithout|\bcannot|\bno way to)(?: (?:yet|been|be|able|to|actually|myself|\w+ly))* (?:re-?)?(?:run|ran\b|tr(?:y|ied)|test|verif|confirm|check|reproduc)|\b(?:untested|unverified|untried|unconfirmed)\b|\bnot (?:sure|certain)\b|\bdon't know (?:if|whether)|\b(?:a|my best) (?:guess|hypothesis)\b|\bno tests? (?:was |were )?run
    |no (?:lo |la )?(?:he|pude|puedo) (?:podido )?(?:prob|verific|ejecut|comprob)|sin (?:probar|verificar)|não (?:o |foi |consegui )?(?:test|verifi|execut)|pas (?:encore |pu |été )*(?:test|vérifi|essay)|nicht (?:getestet|testen|geprüft|ausprobiert)|ungetestet|non (?:l'ho |ho )(?:test|prov|verific)|не (?:\S+ )?(?:провер|тестир|запуск)|[未没沒]有?(?:实际)?(?:测试|測試|验证|驗證|运行)|无法(?:测试|验证)|未(?:確認|検証|テスト)|(?:確認|テスト|検証|実行)(?:は|して|でき){1,3}い?(?:ない|ません)|(?:테스트|확인|검증|실행)\S{0,3} ?(?:못|않|안 )`,
  gathers: phrase()`
    \b(?:add(?:ed|ing)?|with) (?:\S+ ){0,3}(?:logging|logs?|debug\w*|diagnostics?|instrumentation|tracing)\b|\b(?:will|'ll) (?:tell|show) (?:us|me)\b|\bwe'll (?:know|see)\b|\b(?:paste|share|send)(?: me)? (?:the|what)\b|日志|ログを|логир|로그를`,
}));

export type Account = Pick<MessageTone, 'cause' | 'offersFix' | 'untried' | 'gathers'>;

/** What the agent says of a fault: its cause, that it is fixed, that the fix is untried, or that it only gathers facts. */
export function readAccount(message: string): Account {
  const text = message.replaceAll('’', "'").replace(/\*\*|^#+ /gm, '');
  const lower = text.toLowerCase();
  const { cause, fix, untried, gathers } = words();
  const sentences = cause.test(lower) || /^(?:issue|problem|cause|bug|found)/m.test(lower) ? sentencesOf(text) : [];
  const at = sentences.findIndex((sentence) => cause.test(sentence.toLowerCase()) && !/^let me|\?$/i.test(sentence));
  // "Found the problem." names it in the next sentence.
  const named = at < 0 ? [] : sentences.slice(at, at + ((sentences[at]?.length ?? 0) < 32 ? 2 : 1));
  return {
    ...(named.length > 0 && { cause: oneLine(named.join(' '), MAX_CAUSE_LENGTH) }),
    ...(fix.test(lower) && { offersFix: true }),
    ...(untried.test(lower) && { untried: true }),
    ...(gathers.test(lower) && { gathers: true }),
  };
}

const sentencesOf = (text: string): string[] =>
  text
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
