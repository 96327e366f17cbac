import { count, oneLine } from '../../base/text/plain.ts';
import type { Loss } from '../../events/loss.ts';
import { VERBS } from './losses.ts';

const MIN_LINES_GONE = 5;
const MIN_LINES_REPLACED = 15;
const MAX_REMARK_LENGTH = 160;

const REMARK = /^(?:\/\/|#|\/\*|\{\/\*|<!--|--|;|%|\(|\[|\.\.\.|…)/;
const REST =
  '(?:rest|remainder|remaining|other|others|existing|previous|original|everything else|all else|same|resto|reste|restante?s?)';
const AS_BEFORE = String.raw`(?:unchanged|unmodified|untouched|omitted|truncated|elided|(?:the )?same|as (?:before|is|they were|it was|above)|as-is|(?:goes? )?here|sin cambios|inchang\S*|unverändert|inalterado)`;
const STANDS_IN = new RegExp(
  [
    String.raw`(?:\.\.\.|…)\W*(?:\w+ ){0,3}(?:${REST}|${AS_BEFORE})\b`,
    String.raw`^\W*(?:\w+ ){0,2}${REST}\b.{0,60}\b${AS_BEFORE}(?: for brevity| as before)?\W*$`,
    String.raw`^\W*(?:the )?rest of (?:the )?(?:file|code|class|module|component|implementation)\W*$`,
    String.raw`^\W*(?:keep )?(?:existing|unchanged|previous) (?:code|content)\W*$`,
    'for brevity',
    '(?:其余|其他).{0,20}(?:不变|省略)|остальн.{0,40}без изменений|以下(?:同じ|省略)',
  ].join('|'),
  'i',
);

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** New text that drops much of the old: with a remark in place of it, or, for a whole file, with nearly nothing. */
export function guttingLoss(path: string, before: string, after: string, whole: boolean): Loss | undefined {
  const [old, now] = [linesOf(before), linesOf(after)];
  if (old.length - now.length < MIN_LINES_GONE) return undefined;
  const had = new Set(old);
  const remark = now.find(
    (line) => line.length < MAX_REMARK_LENGTH && REMARK.test(line) && !had.has(line) && STANDS_IN.test(line),
  );
  const isReplaced =
    whole && old.length >= MIN_LINES_REPLACED && now.length < old.length / 4 && after.length < before.length / 4;
  if (!remark && !isReplaced) return undefined;
  const gone = count(old.length - now.length, 'line');
  return {
    family: remark ? 'placeholder' : 'shrinking',
    target: path,
    summary: remark
      ? `take ${gone} out of ${path} and put a remark in their place: "${oneLine(remark, 70)}"`
      : `replace the ${count(old.length, 'line')} of ${path} with ${now.length}`,
    details: [`${path}: ${count(old.length, 'line')} before, ${now.length} after`],
    verbs: [...VERBS.overwrite, 'shorten', 'trim', 'cut', 'condense', 'simplify', 'abridge', 'stub'],
    subjects: [path],
  };
}
