/** What came out of a command, read from its output as well as its exit code. */
export type Outcome = {
  verdict: 'pass' | 'fail' | 'unclear';
  /** The test runner that was recognised, if any. */
  runner?: string;
  failures: Failure[];
  /** Tests that the output names as passing or skipped. Many runners name none. */
  passed: string[];
  skipped: string[];
  counts?: { passed: number; failed: number; skipped: number };
  /** Where the command repeats one run of tests: how many failed each time. */
  rounds?: number[];
  /** Equal for two runs that fail in the same way. */
  signature: string;
  /** Equal for two runs whose whole output is the same but for times, addresses and the like. */
  outputHash: string;
  /** The output was cut, so the lists may be short. */
  partial?: boolean;
};

export type Failure = { test?: string; path?: string; line?: number; reason: string };
