import { stampOf } from '../../agents/saved/bytes.ts';
import type { Source } from '../../agents/saved/format.ts';
import { formatNamed, type Recognised, recognise } from '../../agents/saved/recognise.ts';
import type { Host } from '../../base/system/host.ts';
import { fingerprint } from '../../base/text/hash.ts';
import type { Settings } from '../../events/settings/settings.ts';
import { SessionCache } from '../../store/cache.ts';
import type { Audited } from './forks.ts';
import type { SourceAudit } from './source.ts';

const MIN_REST_MS = 1000;
/** Saving takes longer as the cache grows. This keeps it to a small share of the scan. */
const REST_FACTOR = 100;

/** `inputs` stands for the file together with those of its subagents. */
type Entry = { stamp: string; identity?: Recognised; inputs?: string; audited?: Audited[] };

/** Every file that a source's reports are made from. */
export const inputsOf = (source: Source): string[] =>
  [source, ...source.lanes].flatMap((file) => [file.path, ...(formatNamed(source.format).dependsOn?.(file) ?? [])]);

export const isClean = ({ faults, problem }: SourceAudit): boolean => faults.length === 0 && problem === undefined;

/** The reports of earlier scans with these settings. */
export class ScanCache extends SessionCache<Entry> {
  private saveAt = performance.now() + MIN_REST_MS;

  constructor(host: Host, settings: Settings) {
    super(host, fingerprint(JSON.stringify(settings)));
  }

  recognise(path: string): Recognised | undefined {
    const stamp = stampOf(path);
    if (this.get(path)?.stamp !== stamp) this.set(path, { stamp, identity: recognise(path) });
    return this.get(path)?.identity;
  }

  /** Undefined where the file has to be read. Ask first, so that one which grows meanwhile is read again next time. */
  audited(source: Source): Audited[] | undefined {
    const inputs = fingerprint(inputsOf(source).map(stampOf).join(' '));
    const entry = this.get(source.path);
    if (entry?.inputs === inputs) return entry.audited;
    if (entry) this.set(source.path, { ...entry, inputs, audited: undefined });
    return undefined;
  }

  /** Saves now and then, so that a scan which is broken off goes on from there. */
  keep({ path }: Source, audit: SourceAudit): void {
    const entry = this.get(path);
    if (entry && isClean(audit)) this.set(path, { ...entry, audited: audit.audited });
    const started = performance.now();
    if (started < this.saveAt) return;
    this.save();
    this.saveAt = performance.now() + Math.max(MIN_REST_MS, (performance.now() - started) * REST_FACTOR);
  }
}
