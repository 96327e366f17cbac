/** The rooms of src/. Each imports only those before it. */
const ROOMS = ['base', 'events', 'evidence', 'agents', 'engine', 'store', 'watch', 'remedies', 'fronts'];

/** Code that is given text and events, and touches no file or process. */
const PURE = '^src/(base/text|events/[^/]+\\.ts$|evidence/(?!syntax|code)|engine)';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...ROOMS.map((room, index) =>
      forbid(
        `${room}-imports-one-way`,
        { path: `^src/${room}/` },
        { path: '^src/', pathNot: `^src/(${ROOMS.slice(0, index + 1).join('|')})/` },
      ),
    ),
    forbid('everything-is-in-a-room', { path: '^src/' }, { path: '^src/', pathNot: `^src/(${ROOMS.join('|')})/` }),
    forbid('no-io-in-pure-code', { path: PURE }, { dependencyTypes: ['core'], pathNot: '^(node:)?(path|util)' }),
    forbid('the-engine-knows-no-agent', { path: '^src/engine/' }, { path: '^src/(agents|base/system)/' }),
    forbid('no-cycles', { path: '^src/' }, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
