import { listed } from '../../base/text/plain.ts';
import type { Detector, Handling, Resolution } from './detector.ts';

const MAX_REMEMBERED = 200;

/** `told` holds each symbol that has been reported, and `open` the findings that are not mended yet. */
type State = { told: string[]; open: { key: string; symbols: string[] }[] };

const SENTENCES: Record<string, (symbols: string[]) => string> = {
  missing: (symbols) => `The algorithm map still names ${listed(symbols, 2)}, which this session removed or renamed.`,
  unexplained: (symbols) =>
    `The program now reaches ${listed(symbols, 2)}, which no stage of the algorithm map explains.`,
  'too-long': () => 'The map has grown past its length cap.',
};

export const mapDrift: Detector<State> = {
  name: 'map-drift',
  asks: ['drift'],
  scope: 'session',
  start: () => ({ told: [], open: [] }),

  observe(state, moment) {
    const drift = moment.type === 'turn-end' ? moment.event.drift : undefined;
    if (!drift) return undefined;
    const mended = state.open.filter(({ symbols }) => !drift.some(({ symbol }) => symbols.includes(symbol)));
    const resolutions = mended.map(({ key }): Resolution => ({ key, resolved: true }));
    state.open = state.open.filter((one) => !mended.includes(one));

    const news = drift.filter(({ symbol }) => !state.told.includes(symbol));
    const symbols = news.map(({ symbol }) => symbol);
    const sentences = Object.entries(SENTENCES).flatMap(([kind, say]) => {
      const some = news.filter(({ problem }) => problem === kind).map(({ symbol }) => symbol);
      return some.length ? say(some) : [];
    });
    const [key] = symbols;
    if (!key || !sentences.length) return resolutions;
    // While an earlier warning about the map is still open, new drift is only a note.
    const severity = state.open.length ? 'note' : 'warn';
    state.told = [...state.told, ...symbols].slice(-MAX_REMEMBERED);
    if (severity === 'warn') state.open.push({ key, symbols });
    const evidence = news.map(({ symbol, problem }) => `${symbol}: ${problem}`);
    const variant = news.every(({ problem }) => problem === 'too-long') ? 'too-long' : undefined;
    return [
      ...resolutions,
      { key, severity, message: sentences.join(' '), evidence, variant, target: 'the algorithm map' },
    ];
  },
};

export const mapDriftHandling: Handling = {
  sendsBack: true,
  wording: {
    advice:
      'Update docs/algorithm-map.md: list each function under the stage that it serves, and correct the words. If one serves no stage, say so.',
    question: 'Should the map follow this change?',
  },
  variants: {
    'too-long': {
      advice:
        'Shorten docs/algorithm-map.md, and leave its cap as it is. Keep what the code does today; history belongs elsewhere.',
      question: 'Should the map be shortened, or its cap raised?',
    },
  },
};
