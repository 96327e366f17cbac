import { fingerprint } from '../../base/text/hash.ts';
import { clip } from '../../base/text/plain.ts';
import { mask, stamped } from '../../base/text/secrets.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import type { FileEdit } from '../../events/tool.ts';
import { mapTexts } from './texts.ts';
import { Withholder } from './withhold.ts';

const MAX_CHARACTERS = { prompt: 20_000, text: 4000, fileText: 600 };
const MAX_ITEMS = 500;
/** Redacted with a margin before the cut, so that no secret is cut in half and then missed. */
const MARGIN = 8000;

function scrubText(text: string, max: number, isCompared = false): string {
  const near = clip(text, max + MARGIN);
  return clip(isCompared ? stamped(mask(near), near) : mask(near), max);
}

/** The fingerprint keeps two different texts different, which inferred file states depend on. */
function scrubFileText(text: string): string {
  const kept = scrubText(text, MAX_CHARACTERS.fileText);
  return kept === text ? text : `${kept}\n[${fingerprint(clip(text, 200_000))}]`;
}

function scrubCall({ tool, shell, ...rest }: CallEvent): CallEvent {
  const compared = <Part>(part: Part): Part =>
    mapTexts(part, (text) => scrubText(text, MAX_CHARACTERS.text, true), MAX_ITEMS);
  const edits = (all: FileEdit[]): FileEdit[] => mapTexts(all, scrubFileText, MAX_ITEMS);
  return {
    ...mapTexts(rest, (text) => scrubText(text, MAX_CHARACTERS.text), MAX_ITEMS),
    tool: tool.kind === 'edit' ? { kind: 'edit', edits: edits(tool.edits) } : compared(tool),
    shell: compared(shell),
  };
}

/** The event as it may be stored: secrets removed and every text capped. `call` is a result's call. */
export function scrub(event: Event, call?: CallEvent, withholder = new Withholder()): Event {
  const kept = withholder.withhold(event.type === 'result' ? { ...event, contents: undefined } : event, call);
  if (kept.type === 'call') return scrubCall(kept);
  const max = kept.type === 'prompt' ? MAX_CHARACTERS.prompt : MAX_CHARACTERS.text;
  return mapTexts(kept, (text) => scrubText(text, max), MAX_ITEMS);
}
