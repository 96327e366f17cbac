import type { Probe } from './probe.ts';
import { SilencingReader } from './silencing-reader.ts';

/** Most commands have none of these, and need no closer look. */
const MAY_BYPASS = /\bgit\b|--admin|hook|husky|uninstall|noqa|suppress|baseline|auto-gen/;

/** Finds what a command would do to go round a check, and what a call has written to silence one. */
export function silencingProbe(): Probe {
  const reader = new SilencingReader();
  return {
    gives: 'silencings',
    find(event, context) {
      const { call, live } = context;
      const isConcerned =
        event.type === 'call'
          ? event.tool.kind === 'shell' && event.shell?.effect !== 'reads' && MAY_BYPASS.test(event.tool.command)
          : event.type === 'result' && call && (!live || call.tool.kind === 'edit' || event.changes?.length);
      if (!isConcerned) return undefined;
      const silencings = reader.read(event, context);
      return silencings.length ? { silencings } : undefined;
    },
  };
}
