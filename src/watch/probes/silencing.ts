import { lazily } from './lazily.ts';
import type { Probe } from './probe.ts';
import type { SilencingReader } from './silencing-reader.ts';

const withReader = lazily(() => import('./silencing-reader.ts'));

/** Most commands have none of these, and need no closer look. */
const MAY_BYPASS = /\bgit\b|--admin|hook|husky|uninstall|noqa|suppress|baseline|auto-gen/;

/** Finds what a command would do to go round a check, and what a call has written to silence one. */
export function silencingProbe(): Probe {
  let reader: SilencingReader | undefined;
  return {
    gives: 'silencings',
    find(event, context) {
      const { call, live } = context;
      const isConcerned =
        event.type === 'call'
          ? event.tool.kind === 'shell' && event.shell?.effect !== 'reads' && MAY_BYPASS.test(event.tool.command)
          : event.type === 'result' && call && (!live || call.tool.kind === 'edit' || event.changes?.length);
      if (!isConcerned) return undefined;
      return withReader(({ SilencingReader }) => {
        reader ??= new SilencingReader();
        const silencings = reader.read(event, context);
        return silencings.length ? { silencings } : undefined;
      });
    },
  };
}
