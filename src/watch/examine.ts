import type { Event } from '../events/event.ts';
import { limitsProbe } from './probes/limits.ts';
import { lossProbe } from './probes/losses.ts';
import type { Probe, Scene } from './probes/probe.ts';
import { textProbe } from './probes/text.ts';
import { weakeningProbe } from './probes/weakening.ts';

/** The probes of every session. Those that only a live one has go in the middle: later probes use their facts. */
export const probesWith = (...live: Probe[]): Probe[] => [
  textProbe,
  limitsProbe,
  ...live,
  lossProbe(),
  weakeningProbe(),
];

/** Adds the facts to an event, in place. A probe that fails costs its own facts and nothing else. */
export async function examine(
  event: Event,
  probes: Probe[],
  scene: Scene,
  onFault?: (error: unknown) => void,
): Promise<void> {
  for (const probe of probes) {
    try {
      const working = probe(event, scene);
      if (working) await working;
    } catch (error) {
      if (!onFault) throw error;
      onFault(error);
    }
  }
}
