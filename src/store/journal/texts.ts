/** Ids and paths that later steps look things up by, and words of our own. */
const VERBATIM = new Set([
  ...['id', 'lane', 'held', 'checkpoint', 'found', 'attribution', 'changes', 'path', 'to', 'cwd'],
  ...[
    'type',
    'kind',
    'op',
    'status',
    'effect',
    'family',
    'harmless',
    'shape',
    'verdict',
    'detector',
    'severity',
    'signature',
    'outputHash',
    'explained',
  ],
]);

/** A copy of an event, or of a part of one, with each of its texts changed. */
export function mapTexts<Value>(value: Value, change: (text: string) => string, maxItems?: number): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.slice(0, maxItems).map((item) => mapTexts(item, change, maxItems)) as Value;
  if (!value || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, VERBATIM.has(key) ? item : mapTexts(item, change, maxItems)]),
  ) as Value;
}
