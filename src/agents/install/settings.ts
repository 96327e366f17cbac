import { readTextFile } from '../../base/system/text-file.ts';
import { asObject, type JsonObject } from '../../base/text/json.ts';
import { parseJsonFile } from '../../base/text/json-file.ts';

/** An agent's settings, for `doctor` to look into. A file that is missing or does not parse sets nothing. */
export function settingsIn(path: string): JsonObject {
  try {
    return asObject(parseJsonFile(readTextFile(path) ?? ''));
  } catch {
    return {};
  }
}
