import { stampOf } from '../../agents/saved/bytes.ts';
import type { Source } from '../../agents/saved/format.ts';
import { formatNamed, type Recognised, recognise } from '../../agents/saved/recognise.ts';
import type { Host } from '../../base/system/host.ts';
import { fingerprint } from '../../base/text/hash.ts';
import type { Settings } from '../../events/settings/settings.ts';
import { SessionCache } from '../../store/cache.ts';
import type { Audited } from './forks.ts';

/** `inputs` stands for the file together with those of its subagents. */
type Entry = { stamp: string; identity?: Recognised; inputs?: string; audited?: Audited[] };

/** Every file that a source's reports are made from. */
export const inputsOf = (source: Source): string[] =>
  [source, ...source.lanes].flatMap((file) => [file.path, ...(formatNamed(source.format).dependsOn?.(file) ?? [])]);

/** The reports of earlier scans with these settings. */
export class ScanCache extends SessionCache<Entry> {
  constructor(host: Host, settings: Settings) {
    super(host, fingerprint(JSON.stringify(settings)));
  }

  recognise(path: string): Recognised | undefined {
    const stamp = stampOf(path);
    if (this.get(path)?.stamp !== stamp) this.set(path, { stamp, identity: recognise(path) });
    return this.get(path)?.identity;
  }

  /** `audit` says whether its result is fit to keep. */
  async audited(source: Source, audit: () => Promise<{ audited: Audited[]; keep: boolean }>): Promise<Audited[]> {
    // Taken first, so that a file which grows while it is read is read again next time.
    const inputs = fingerprint(inputsOf(source).map(stampOf).join(' '));
    const entry = this.get(source.path);
    if (entry?.inputs === inputs && entry.audited) return entry.audited;
    const { audited, keep } = await audit();
    if (entry && keep) this.set(source.path, { ...entry, inputs, audited });
    return audited;
  }
}
