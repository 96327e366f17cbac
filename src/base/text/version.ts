/** A version that is not known is taken for a current one. */
export const isOlder = (version: string | undefined, least: string): boolean =>
  version !== undefined && version.localeCompare(least, 'en', { numeric: true }) < 0;
