import { GO } from './go/index.ts';
import { JAVA } from './java/index.ts';
import { JAVASCRIPT } from './javascript/index.ts';
import type { Language } from './language.ts';
import { filesOf } from './names.ts';
import { PYTHON } from './python/index.ts';
import { RUST } from './rust/index.ts';

export const LANGUAGES: readonly Language[] = [JAVASCRIPT, PYTHON, GO, RUST, JAVA];

export function languageOf(path: string): Language | undefined {
  const files = filesOf(path);
  return LANGUAGES.find((language) => language.files === files);
}
