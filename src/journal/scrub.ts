import type { Event } from '../events/event.ts';
import type { FileEdit } from '../events/tool.ts';
import { fingerprint } from '../text/hash.ts';
import { clip } from '../text/plain.ts';
import { redact } from '../text/secrets.ts';

const MAX_CHARACTERS = { prompt: 20_000, text: 4000, fileText: 600 };
const MAX_ITEMS = 500;
/** Redacted with a margin before the cut, so that no secret is cut in half and then missed. */
const MARGIN = 8000;
/** Ids and paths that later steps look things up by. */
const VERBATIM = new Set(['id', 'lane', 'held', 'checkpoint', 'found', 'attribution', 'changes', 'path', 'to', 'cwd']);

const SECRET_FILE =
  /(?:^|[\\/])(?:\.env[^\\/]*|\.netrc|\.npmrc|\.pgpass|id_(?:rsa|dsa|ecdsa|ed25519)|[^\\/]*\.(?:pem|key))$/;

const scrubText = (text: string, max: number): string => clip(redact(clip(text, max + MARGIN)), max);

function scrubValue(value: unknown, max: number): unknown {
  if (typeof value === 'string') return scrubText(value, max);
  if (Array.isArray(value)) return value.slice(0, MAX_ITEMS).map((item) => scrubValue(item, max));
  if (!value || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, VERBATIM.has(key) ? item : scrubValue(item, max)]),
  );
}

/** The fingerprint keeps two different texts different, which inferred file states depend on. */
function scrubFileText(text: string, path: string): string {
  const kept = SECRET_FILE.test(path) && text ? '[redacted]' : scrubText(text, MAX_CHARACTERS.fileText);
  return kept === text ? text : `${kept}\n[${fingerprint(clip(text, 200_000))}]`;
}

function scrubEdit(edit: FileEdit): FileEdit {
  if (edit.op === 'replace')
    return { ...edit, old: scrubFileText(edit.old, edit.path), new: scrubFileText(edit.new, edit.path) };
  if (edit.op === 'write') return { ...edit, content: scrubFileText(edit.content, edit.path) };
  return edit.op === 'insert' ? { ...edit, text: scrubFileText(edit.text, edit.path) } : edit;
}

/** The event as it may be stored: secrets removed and every text capped. `call` is a result's call. */
export function scrub(event: Event, call?: Event): Event {
  if (event.type === 'call' && event.tool.kind === 'edit') {
    const rest = scrubValue({ ...event, tool: undefined }, MAX_CHARACTERS.text) as typeof event;
    return { ...rest, tool: { kind: 'edit', edits: event.tool.edits.slice(0, MAX_ITEMS).map(scrubEdit) } };
  }
  if (event.type !== 'result')
    return scrubValue(event, event.type === 'prompt' ? MAX_CHARACTERS.prompt : MAX_CHARACTERS.text) as Event;
  const read = call?.type === 'call' ? (call.tool.kind === 'read' ? [call.tool.path] : call.shell?.reads) : undefined;
  const output = read?.some((path) => SECRET_FILE.test(path)) ? '[redacted]' : event.output;
  return scrubValue({ ...event, output, contents: undefined }, MAX_CHARACTERS.text) as Event;
}
