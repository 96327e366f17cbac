import { factsAskedFor } from '../engine/engine.ts';
import type { Event } from '../events/event.ts';
import type { Settings } from '../events/settings/settings.ts';
import { chanceProbe } from './probes/chances.ts';
import { claimsProbe } from './probes/claims.ts';
import { limitsProbe } from './probes/limits.ts';
import { lossProbe } from './probes/losses.ts';
import { type Probe, type ProbeContext, reportFault } from './probes/probe.ts';
import { silencingProbe } from './probes/silencing.ts';
import { snapshotsProbe } from './probes/snapshots.ts';
import { textProbe } from './probes/text.ts';
import { weakeningProbe } from './probes/weakening.ts';

/** The probes whose facts are asked for. Those of a live session go in the middle: later probes use their facts. */
export function probesFor(settings: Settings, ...live: Probe[]): Probe[] {
  const asked = factsAskedFor(settings);
  const all = [
    textProbe,
    claimsProbe,
    limitsProbe,
    ...live,
    lossProbe(),
    chanceProbe(),
    weakeningProbe(),
    snapshotsProbe,
    silencingProbe(),
  ];
  return all.filter(({ gives }) => !gives || asked.includes(gives));
}

/** The event with its facts. None is looked for twice, and a probe that fails costs its own facts and nothing else. */
export async function examine<Kind extends Event>(given: Kind, probes: Probe[], context: ProbeContext): Promise<Kind> {
  let event = given;
  // The files that a background command left cannot be told from those changed while it ran.
  const isEnding = given.type === 'result' && given.afterwards;
  for (const { gives, find } of isEnding ? [textProbe] : probes) {
    if (gives && (event as Partial<Record<typeof gives, unknown>>)[gives]) continue;
    try {
      const finding = find(event, context);
      const facts = finding instanceof Promise ? await finding : finding;
      if (facts) event = { ...event, ...facts };
    } catch (error) {
      reportFault(context, error);
    }
  }
  return event;
}
