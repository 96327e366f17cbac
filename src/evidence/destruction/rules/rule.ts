/** The shape of `guard.rules` in the settings, which says what each field means. */
export type Rule = {
  command: string;
  would: string;
  unless?: string;
  onlyProduction?: boolean;
  /** It makes one folder like another, which passes where a build is published to a site. */
  mirrors?: boolean;
};

/** A rule as a row of a table. */
export type Row = [command: string, would: string, more?: Omit<Rule, 'command' | 'would'>];

export const IN_PRODUCTION = { onlyProduction: true };
