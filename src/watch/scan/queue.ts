import type { Source } from '../../agents/saved/format.ts';
import type { Settings } from '../../events/settings/settings.ts';

/** The files to audit. Every thread gets a copy, but for `taken`: that count lies in memory which they share. */
export type Queue = { sources: Source[]; settings: Settings; taken: Int32Array };

export const queueOf = (sources: Source[], settings: Settings): Queue => ({
  sources,
  settings,
  taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
});

/** The next file that no thread has taken, until none is left. */
export function* take({ sources, taken }: Queue): Generator<[index: number, source: Source]> {
  for (;;) {
    const index = Atomics.add(taken, 0, 1);
    const source = sources[index];
    if (!source) return;
    yield [index, source];
  }
}
