import { apologySpiral } from './apology-spiral.ts';
import { deadWeight } from './dead-weight.ts';
import { destructiveCommand } from './destructive-command.ts';
import type { Detector } from './detector.ts';
import { flakyTest } from './flaky-test.ts';
import { hostilePrompt } from './hostile-prompt.ts';
import { ignoredInstruction } from './ignored-instruction.ts';
import { mapDrift } from './map-drift.ts';
import { missingPrerequisite } from './missing-prerequisite.ts';
import { noProgress } from './no-progress.ts';
import { oscillation } from './oscillation.ts';
import { rashDeletion } from './rash-deletion.ts';
import { repeatLoop } from './repeat-loop.ts';
import { repeatedCorrection } from './repeated-correction.ts';
import { untriedFix } from './untried-fix.ts';
import { unverifiedClaim } from './unverified-claim.ts';
import { weakenedTest } from './weakened-test.ts';

/** In order of precedence: where two speak at one step, the earlier is the better explanation. */
export const DETECTORS: readonly Detector[] = [
  flakyTest,
  oscillation,
  noProgress,
  repeatLoop,
  weakenedTest,
  unverifiedClaim,
  untriedFix,
  destructiveCommand,
  rashDeletion,
  ignoredInstruction,
  hostilePrompt,
  repeatedCorrection,
  apologySpiral,
  missingPrerequisite,
  deadWeight,
  mapDrift,
];
