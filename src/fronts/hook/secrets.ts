// The build makes these one bundle, which the hook's other bundles share.

export * from '../../base/text/secrets.ts';
export * from '../../store/journal/scrub.ts';
export * from '../../store/journal/texts.ts';
export * from '../../store/journal/withhold.ts';
