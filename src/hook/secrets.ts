// The build makes these one bundle, which the hook's other bundles share.
export * from '../journal/withhold.ts';
export * from '../text/secrets.ts';
