// Copilot's hooks give a call no id. The hooks before the calls of one reply all get one timestamp, so ours is that
// time, a fingerprint of the call, and a number that tells like calls of the reply apart.
import { fingerprint } from '../../base/text/hash.ts';
import { isObject, type JsonObject } from '../../base/text/json.ts';

export type CallId = { repliedAt: number; print: string };

const inOrder = (_key: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

export const printOf = (name: string, input: JsonObject, lane = ''): string =>
  fingerprint(JSON.stringify([lane, name, input], inOrder));

export function newCallId({ repliedAt, print }: CallId, isTaken: (id: string) => boolean): string {
  let number = 1;
  while (isTaken(`${repliedAt}:${print}:${number}`)) number++;
  return `${repliedAt}:${print}:${number}`;
}

/** Nothing for a call that was read from the log, and has Copilot's own id. */
export function readCallId(id: string): CallId | undefined {
  const [, time, print] = /^(\d+):(\w+):\d+$/.exec(id) ?? [];
  return print ? { repliedAt: Number(time), print } : undefined;
}
