import { isObject, type JsonObject } from '../../base/text/json.ts';

const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => typeof value === 'number';

const TOOL_FIELDS = new Map<unknown, (tool: JsonObject) => boolean>([
  ['shell', ({ command }) => isText(command)],
  ['edit', ({ edits }) => Array.isArray(edits) && edits.every((edit) => isObject(edit) && isText(edit.path))],
  ['read', ({ path }) => isText(path)],
]);

const isFinding = (value: unknown): boolean =>
  isObject(value) && isText(value.message) && Array.isArray(value.evidence);

const REQUIRED = new Map<unknown, (record: JsonObject) => boolean>([
  ['journal', ({ version, agent, session, root }) => isNumber(version) && [agent, session, root].every(isText)],
  ['cursor', ({ offset }) => isNumber(offset)],
  ['idle', ({ at }) => isNumber(at)],
  ['prompt', ({ id, text }) => isText(id) && isText(text)],
  [
    'call',
    ({ id, tool }) => isText(id) && isObject(tool) && isText(tool.kind) && (TOOL_FIELDS.get(tool.kind)?.(tool) ?? true),
  ],
  ['result', ({ id, status, output }) => [id, status, output].every(isText)],
  ['message', ({ text }) => isText(text)],
  ['turn-end', ({ text }) => isText(text)],
  ['usage', ({ input, output, cached }) => [input, output, cached].every(isNumber)],
  ['compaction', () => true],
  ['opinion', ({ finding }) => isFinding(finding)],
  ['response', ({ findings }) => Array.isArray(findings) && findings.every(isFinding)],
  ['allow', ({ finding }) => isText(finding)],
]);

/** Whether a record has the fields that the engine relies on. */
export const isWellFormed = (record: JsonObject): boolean => REQUIRED.get(record.type)?.(record) ?? false;
