import type { LanguageFiles } from '../language.ts';

export const JAVA_FILES: LanguageFiles = {
  grammars: { java: 'java' },
  testName: /(?:Tests?|TestCase|[a-z]IT|Spec)\.java$|^Test[A-Z]\w*\.java$/,
};
