import { Engine, type EngineOptions } from '../engine/engine.ts';
import { Tally } from '../engine/tally.ts';
import type { CallEvent, Event } from '../events/event.ts';
import type { Finding, Report } from '../events/finding.ts';
import { Withholder } from '../store/journal/withhold.ts';
import { examine, probesWith } from './examine.ts';

/** A session that is followed in memory, with no journal and no look at the files: a saved one, or a library user's. */
export class Audit {
  readonly engine: Engine;
  readonly withholder = new Withholder();
  /** The engine sees a call without its secrets, and probes need it as it was made. */
  private readonly asMade = new Map<string, CallEvent>();
  private readonly tally: Tally;
  private readonly probes = probesWith();
  private readonly options: EngineOptions;

  constructor(options: EngineOptions) {
    this.options = options;
    this.engine = new Engine(options);
    this.tally = new Tally(this.engine);
  }

  /** Adds facts to the event, in place, and returns the findings that it opened or added to. */
  async observe(event: Event): Promise<Finding[]> {
    if (this.engine.isRepeat(event)) return [];
    const { settings, root, onFault } = this.options;
    for (const id of this.asMade.keys()) if (!this.engine.openCall(id)) this.asMade.delete(id);
    const call = event.type === 'result' ? this.asMade.get(event.id) : undefined;
    await examine(event, this.probes, { settings, root, call }, onFault);
    const early = event.type === 'call' && this.engine.state.earlyResults.find(({ id }) => id === event.id);
    const kept = this.withholder.withhold(event, call);
    if (event.type === 'call') this.asMade.set(event.id, event);
    if (early) {
      await examine(early, this.probes, { settings, root, call: event }, onFault);
      Object.assign(early, this.withholder.withhold(early, event));
    }
    return this.tally.fold(kept);
  }

  report(about: Pick<Report, 'agent' | 'file'>): Report {
    return this.tally.report({ ...about, session: this.options.session, project: this.options.root });
  }
}
