import { join } from 'node:path';
import { readIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { removeQuietly } from '../../base/system/lock.ts';
import { fingerprint } from '../../base/text/hash.ts';
import { asNumber, asObject, asText, parseJson } from '../../base/text/json.ts';
import type { JudgeSettings } from '../../events/settings/settings.ts';

const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 30 * 60_000;

/** A run of failures. It belongs to the judge and not to a session, so that ten sessions do not each try a dead server. */
export type BackOff = { failures: number; until: number; cause: string };

// Mending the settings makes it another judge, with a clean record.
const pathOf = (host: Host, judge: JudgeSettings): string =>
  join(host.stateDir, 'judges', `${fingerprint(JSON.stringify(judge))}.json`);

export function readBackOff(host: Host, judge: JudgeSettings): BackOff | undefined {
  const saved = asObject(parseJson(readIfExists(pathOf(host, judge)) ?? ''));
  const [failures, until = 0] = [asNumber(saved.failures), asNumber(saved.until)];
  // A clock that was set back must not silence the judge for good.
  return failures
    ? { failures, until: until > Date.now() + LONGEST_WAIT_MS ? 0 : until, cause: asText(saved.cause) }
    : undefined;
}

export const isBackingOff = (host: Host, judge: JudgeSettings): boolean =>
  (readBackOff(host, judge)?.until ?? 0) > Date.now();

/** Each failure in a row doubles the wait. */
export function backOff(host: Host, judge: JudgeSettings, cause: string, atLeastMs = 0): void {
  const failures = (readBackOff(host, judge)?.failures ?? 0) + 1;
  const wait = Math.min(Math.max(FIRST_WAIT_MS * 2 ** (failures - 1), atLeastMs), LONGEST_WAIT_MS);
  writeAtomically(pathOf(host, judge), JSON.stringify({ version: 1, failures, until: Date.now() + wait, cause }));
}

export const endBackOff = (host: Host, judge: JudgeSettings): void => removeQuietly(pathOf(host, judge));
