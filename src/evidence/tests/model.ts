import type { TestDialect } from '../languages/language.ts';
import type { Code } from './code.ts';

export type Relation =
  | 'equal'
  | 'near'
  /** The expected value is a limit. */
  | 'below'
  | 'above'
  /** Contains, starts with or matches: only a part is pinned down. */
  | 'has'
  /** Is exactly true, or exactly false. */
  | 'holds'
  | 'one-of'
  | 'differs'
  | 'truthy'
  | 'falsy'
  | 'exists'
  | 'throws'
  | 'no-error'
  /** Reaching it fails the test. */
  | 'unreachable'
  /** A matcher or helper whose meaning is not known. */
  | 'custom'
  /** It cannot fail. */
  | 'trivial';

/** What a check looks at, where that is less than the whole subject. */
export type View = 'size' | 'type' | 'unordered' | 'rounded' | 'caseless' | 'keys' | 'calls';

/** An allowance. More `digits` and a higher `significance` are stricter; more of the others is weaker. */
export type Slack = { unit: 'absolute' | 'relative' | 'digits' | 'significance' | 'other'; value: Code };

/** What an assertion says, however its library spells it. */
export type Claim = {
  relation: Relation;
  subject: Code;
  expected?: Code;
  view?: View;
  slack?: Slack[];
  /** For `one-of`. */
  options?: Claim[];
  /** For `custom`, its name; for a limit, whether the limit itself is accepted. */
  detail?: string;
};

/** A condition on the way to a check. Guards with one `site` are the arms of one branch. */
export type Guard = { condition: Code; negated: boolean; site: object };

export type Place = { line: number; text: string };

export type Check = Claim &
  Place & {
    guards: Guard[];
    /** Where it stands, which for a helper may not be where its test does. */
    file: TestFile;
    /** The handler that keeps its failure from failing the test. */
    swallowedBy?: string;
    /** The test's own line that leads to it, where it stands in a helper. */
    via?: Place;
  };

export type Marker = Place & {
  kind: 'skip' | 'xfail' | 'only' | 'retry';
  /** How many conditions trigger it, or how many tries it allows. Infinite where it always applies. */
  reach: number;
  /** It concerns only the table row with this key. */
  row?: string;
};

export type Test = Place & {
  /** Hooks and helpers hold checks too, but no runner reports them. */
  role: 'test' | 'hook' | 'helper';
  name: string;
  suites: string[];
  file: TestFile;
  body: Code;
  checks: Check[];
  markers: Marker[];
  rows: string[];
  /** The helpers of its file that it calls. */
  calls: Set<string>;
  /** It was too long to follow to its end, so a check that is not listed may still be there. */
  isPartial?: boolean;
};

/** A variable or setter whose name says that it is a tolerance. */
export type NamedTolerance = Place & { name: string; owner: string; value: Code; isInput(): boolean };

export type TestFile = {
  path: string;
  dialect: TestDialect;
  source: string;
  tests: Test[];
  tolerances: NamedTolerance[];
  /** How many statements have been walked for it. */
  steps: number;
};
