import type { AfterHook } from '../watch/after-hook.ts';

// Not built yet.
export const judgeAfterHook: AfterHook = () => {};
