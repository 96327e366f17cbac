/** Readers for JSON of unknown shape. None throws: what is missing or of another type reads as nothing. */
export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asString = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const asText = (value: unknown): string => asString(value) ?? '';
export const asNumber = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) ? value : undefined;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The text of a message's content, given as a string or as blocks with a `text` each. */
export function textOfBlocks(content: unknown): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .flatMap((block) => asString(block) ?? asString(asObject(block).text) ?? [])
    .join('\n');
}

/** A count or a size. Zero where it is missing or makes no sense. */
export const amount = (value: unknown): number => Math.max(0, asNumber(value) ?? 0);
