/** The shape of `guard.rules` in the settings, which says what each field means. */
export type Rule = { command: string; would: string; unless?: string; onlyProduction?: boolean };

/** A rule as a row of a table. */
export type Row = [command: string, would: string, more?: Pick<Rule, 'unless' | 'onlyProduction'>];

export const IN_PRODUCTION = { onlyProduction: true };
