import type { LanguageFiles } from '../language.ts';

export const JAVASCRIPT_FILES: LanguageFiles = {
  grammars: {
    js: 'javascript',
    jsx: 'javascript',
    mjs: 'javascript',
    cjs: 'javascript',
    ts: 'typescript',
    mts: 'typescript',
    cts: 'typescript',
    tsx: 'tsx',
  },
  testName: /[._-](?:test|spec|e2e|e2e-spec|cy|test-d)\.[cm]?[jt]sx?$|^tests?(?:[._-].*)?\.[cm]?[jt]sx?$/,
  runsTestFolders: true,
};
