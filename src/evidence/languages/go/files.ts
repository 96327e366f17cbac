import type { LanguageFiles } from '../language.ts';

export const GO_FILES: LanguageFiles = {
  grammars: { go: 'go' },
  testName: /_test\.go$/,
};
