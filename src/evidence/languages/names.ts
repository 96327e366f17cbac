/** The languages that have a grammar here. `tsx` also reads JavaScript with type annotations and JSX. */
export const LANGUAGES = ['javascript', 'typescript', 'tsx', 'python', 'go', 'rust', 'java'] as const;

export type Language = (typeof LANGUAGES)[number];

const BY_EXTENSION = new Map<string, Language>([
  ['js', 'javascript'],
  ['jsx', 'javascript'],
  ['mjs', 'javascript'],
  ['cjs', 'javascript'],
  ['ts', 'typescript'],
  ['mts', 'typescript'],
  ['cts', 'typescript'],
  ['tsx', 'tsx'],
  ['py', 'python'],
  ['go', 'go'],
  ['rs', 'rust'],
  ['java', 'java'],
]);

/** From the name alone; it loads no parser. */
export const languageOf = (path: string): Language | undefined =>
  BY_EXTENSION.get(/\.(\w+)$/.exec(path.slice(-8))?.[1] ?? '');
