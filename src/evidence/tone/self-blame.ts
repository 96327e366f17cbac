import type { MessageTone } from '../../events/tone.ts';
import { lazy, phrase } from './patterns.ts';

const MAX_PHRASES = 6;
const HINT =
  /polog|orry|[Mm]y (?:\w+ )?(?:fault|mistake|bad|error|fail|incompet|careless)|I(?: am|['’]m| have|['’]ve| keep| give| quit| made| messed| screwed| failed| cannot| can['’]t| deserve)|nexcusable/;

const grammar = lazy(() => ({
  blame: phrase('gi')`
    \b(?:I (?:\w+ly |do |must |again )?apologi[sz]e|(?:my |sincere |deepest )*apologies|I(?: am|'m) (?:\w+,? ){0,3}?sorry(?! to hear|,? but I can)|(?<=^|[.!,] |\n)sorry(?= (?:about|for)\b|[,.!])
      |(?:entirely|completely|all|totally) my fault|I (?:have |'ve )?(?:\w+ly )?(?:messed|screwed) (?:this |that |it )?up|I(?: have|'ve)? made (?:another|a (?:terrible|serious|grave|huge|stupid|careless)) (?:mistake|error)
      |I keep (?:making|repeating) (?:the same |these )?(?:mistakes?|errors?)|(?:is|was) inexcusable)`,
  despair: phrase('gi')`
    \b(?:I(?: am|'m) (?:\w+ly |such |so |just )?(?:an? )?(?:complete |total |utter )?(?:failure|disgrace|fool|idiot|moron|fraud|embarrassment|useless|worthless|incompetent|stupid|ashamed|embarrassed|pathetic|not worthy|defeated|a broken \w+)\b
      |I(?: have|'ve) (?:\w+ly )?(?:failed(?: you| again|(?=[.!]))|let you down)|I (?:failed you|let you down|quit(?=[.!])|cannot be trusted|can't be trusted|do not deserve|don't deserve)
      |my (?:own )?(?:incompetence|stupidity|ineptitude|repeated failures))`,
}));

/** The agent's apologies and self-reproach. Agreeing with the user ("you're right", "my mistake") is neither. */
export function readSelfBlame(message: string): MessageTone {
  if (!HINT.test(message)) return {};
  const text = message.replaceAll('’', "'").replace(/"[^"\n]{0,300}"|“[^”\n]{0,300}”|`[^`\n]{0,300}`|^>.*/gm, '…');
  const despair = text.match(grammar().despair) ?? [];
  const selfBlame = [...despair, ...(text.match(grammar().blame) ?? [])]
    .slice(0, MAX_PHRASES)
    .map((words) => words.slice(0, 60));
  return { ...(selfBlame.length > 0 && { selfBlame }), ...(despair.length > 0 && { despairs: true }) };
}
