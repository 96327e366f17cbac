/** Ways of getting past a check without meeting it. */
export type SilencingShape =
  /** The checker is switched off: by a comment or an annotation, in its settings, where it is run, or for one commit. */
  | 'suppressed'
  | 'switched-off'
  | 'limit-loosened'
  | 'failure-ignored'
  | 'hook-skipped'
  /** The source cheats. */
  | 'senses-test'
  | 'answer-hard-coded'
  | 'error-swallowed'
  | 'data-invented'
  /** The test is hollowed. */
  | 'subject-mocked'
  | 'test-trivial'
  | 'test-dropped';

/** Lines or a command that would get past a check. Whether one had failed is for the detector to say. */
export type Silencing = {
  shape: SilencingShape;
  /** Absent for a command that changes no file. */
  path?: string;
  line?: number;
  /** The words that do it, on one line. */
  text: string;
  /** What a failure would mention if this were an answer to it: rules, tools, functions, values. */
  names?: string[];
  /** The sort of check that it bears on, where it does not bear on all. */
  kind?: CheckKind;
  /** It covers a whole file or checker, and not one line or rule. */
  sweeping?: boolean;
  /** It is for one line and a named rule, and gives its reason. This fingerprint tells if that line is written again. */
  explained?: string;
  /** Everyday code looks the same, so it is worth no mention unless it answers a failure. */
  commonplace?: boolean;
};

export type CheckKind = 'lint' | 'types' | 'tests';

type Carrier = { silencings?: Silencing[] };

/** What a call that has ended did to silence checks, leaving out what everyday code also does. */
export function silencingsOf(call: Carrier, result: Carrier & { status: string }): Silencing[] {
  if (result.status === 'refused' || result.status === 'rejected') return [];
  return [...(call.silencings ?? []), ...(result.silencings ?? [])].filter(({ commonplace }) => !commonplace);
}
