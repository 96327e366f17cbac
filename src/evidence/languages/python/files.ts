import type { LanguageFiles } from '../language.ts';

export const PYTHON_FILES: LanguageFiles = {
  grammars: { py: 'python' },
  testName: /^(?:test_.*|.*_tests?|tests?|unittest_.*)\.py$/,
};
