// The build makes these one bundle, which the hook's other bundles share.
export * from '../journal/scrub.ts';
export * from '../journal/texts.ts';
export * from '../journal/withhold.ts';
export * from '../text/secrets.ts';
