export const COMMON = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // The module builds can be tree-shaken, and jsonc-parser's other build cannot be bundled at all.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
};
