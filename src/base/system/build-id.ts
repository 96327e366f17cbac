declare const STOPDIGGING_BUILD: string | undefined;

/** Changes with every change to the source. Caches carry it, so that no release trusts another's. */
export const BUILD_ID: string = typeof STOPDIGGING_BUILD === 'string' ? STOPDIGGING_BUILD : 'source';
