import type { LanguageFiles } from '../language.ts';

export const RUST_FILES: LanguageFiles = {
  grammars: { rs: 'rust' },
  testName: /^(?:tests?|test_.*|.*_tests?)\.rs$/,
  runsTestFolders: true,
  inlineTests: {
    start:
      /^[ \t]{0,16}#\[(?:cfg\([^\n]{0,80}\btest\b[^\n]{0,80}\]\s{1,20}(?:#\[[^\n]{1,200}\s{1,20}){0,5}(?:pub )?mod \w+ \{|(?:\w+::)?(?:rs)?test\b)/m,
    hint: /assert|ignore|#\[/,
  },
};
