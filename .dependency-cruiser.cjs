const FRONTS = 'cli|hook|background|web|mcp';

/** What each folder of src/ may import, besides itself and the two pure bases, events/ and text/. */
const MAY_USE = {
  events: [],
  text: [],
  system: [],
  settings: ['system'],
  syntax: ['system'],
  evidence: ['syntax'],
  code: ['syntax', 'evidence'],
  detectors: ['evidence', 'settings'],
  policy: ['settings'],
  agents: ['system'],
  journal: ['system'],
  checkpoints: ['system'],
  probes: ['evidence', 'syntax', 'checkpoints', 'journal', 'settings', 'system', 'code', 'map'],
};

module.exports = {
  forbidden: [
    ...Object.entries(MAY_USE).map(([folder, allowed]) => ({
      name: `${folder}-layer`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: '^src/', pathNot: `^src/(${[folder, 'events', 'text', ...allowed].join('|')})/` },
    })),
    {
      name: 'no-io-in-pure-code',
      severity: 'error',
      from: { path: '^src/(events|text|evidence|detectors|policy)/' },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?path' },
    },
    {
      name: 'library-never-uses-a-front',
      severity: 'error',
      from: { path: '^src/', pathNot: `^src/(${FRONTS})/` },
      to: { path: `^src/(${FRONTS})/` },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: { path: '^src/' },
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
