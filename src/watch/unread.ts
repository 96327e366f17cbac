import { rmSync, statSync } from 'node:fs';
import { readIfExists, writeAtomically } from '../base/system/files.ts';
import { shortId } from '../base/text/hash.ts';
import { asObject, parseJson } from '../base/text/json.ts';
import type { ResponseEvent } from '../events/event.ts';

/** The model's reply during whose calls we spoke, and the response that is journalled once it has been read. */
export type Words = { reply: string; said?: ResponseEvent & { firing?: string } };

/** One lane's words that the model has yet to read. They wait beside the journal. */
export class Unread {
  private readonly path: string;

  constructor(journal: string, lane: string | undefined) {
    this.path = journal.replace(/\.jsonl$/, `${lane ? `.${shortId(lane)}` : ''}.unread`);
  }

  load(): Words | undefined {
    // Mostly there is none, and a failed read costs more than a look.
    if (!statSync(this.path, { throwIfNoEntry: false })) return undefined;
    const words = asObject(parseJson(readIfExists(this.path) ?? ''));
    return words.version === 1 && typeof words.reply === 'string' ? (words as Words) : undefined;
  }

  save(words: Words): void {
    writeAtomically(this.path, JSON.stringify({ version: 1, ...words }));
  }

  clear(): void {
    rmSync(this.path, { force: true });
  }
}
