// A session that runs without a journal or without checkpoints says so to the user, once.

import { closeSync, existsSync, openSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf, messageOf } from '../base/system/errors.ts';
import { readIfExists, writeAtomically } from '../base/system/files.ts';
import type { Host } from '../base/system/host.ts';
import { fingerprint } from '../base/text/hash.ts';
import { oneLine } from '../base/text/plain.ts';
import { redact } from '../base/text/secrets.ts';

/** The gravest first. Once one is known, those after it are no news. */
const GAPS = ['journal', 'checkpoints', 'deadline'] as const;
export type Gap = (typeof GAPS)[number];

const NOTICES: Record<Gap, (cause: string) => string> = {
  journal: (cause) =>
    `stopdigging cannot record this session (${cause}). It still holds destructive calls, but notices nothing else and cannot rewind.`,
  checkpoints: (cause) =>
    `stopdigging could not take a checkpoint (${cause}). A rewind cannot bring back files that change without one.`,
  deadline: () =>
    'stopdigging had no checkpoint ready in time for a step, so a rewind may not bring back what it changed.',
};

/** Not every hook can speak to the user, so what one finds waits beside the journal for the next that can. */
export class Unprotected {
  private readonly journal: string;
  private readonly host: Host;
  private readonly found = new Map<Gap, string>();

  constructor(host: Host, journal: string) {
    this.host = host;
    this.journal = journal;
  }

  private pathOf(gap: Gap, ending: string): string {
    return this.journal.replace(/\.jsonl$/, `.no-${gap}${ending}`);
  }

  note(gap: Gap, cause: unknown = ''): void {
    if (this.found.has(gap)) return;
    this.found.set(gap, oneLine(redact(messageOf(cause).slice(0, 1000)), 200).replace(/\.$/, ''));
    try {
      if (!existsSync(this.pathOf(gap, ''))) writeAtomically(this.pathOf(gap, ''), this.found.get(gap) ?? '');
    } catch {
      // Then the next hook meets the same trouble for itself.
    }
  }

  /** The words for the user, unless they have been said. `atPrompt` limits them where that cannot be remembered. */
  takeNotice(atPrompt: boolean): string | undefined {
    const gap = GAPS.find((one) => this.found.has(one) || existsSync(this.pathOf(one, '')));
    if (!gap || !(this.markAsSaid(gap) ?? atPrompt)) return undefined;
    const cause = this.found.get(gap) ?? readIfExists(this.pathOf(gap, '')) ?? '';
    return `${NOTICES[gap](cause)} For details, run: stopdigging doctor`;
  }

  /** Whether this hook is the first. The mark is an empty file, which even a full disk mostly takes. */
  private markAsSaid(gap: Gap): boolean | undefined {
    const temporary = this.host.env.TMPDIR || tmpdir();
    const beside = this.pathOf(gap, '.said');
    const marks = [beside, join(temporary, `stopdigging-${fingerprint(beside)}.said`)];
    if (marks.some((mark) => existsSync(mark))) return false;
    for (const mark of marks) {
      try {
        closeSync(openSync(mark, 'wx', 0o600));
        return true;
      } catch (error) {
        if (codeOf(error) === 'EEXIST') return false;
      }
    }
    return undefined;
  }
}
