import type { DetectorName } from '../../events/finding.ts';
import { apologySpiral, apologySpiralHandling } from './apology-spiral.ts';
import { deadWeight, deadWeightHandling } from './dead-weight.ts';
import { destructiveCommand, destructiveCommandHandling } from './destructive-command.ts';
import type { Detector, Handling } from './detector.ts';
import { flakyTest, flakyTestHandling } from './flaky-test.ts';
import { hostilePrompt, hostilePromptHandling } from './hostile-prompt.ts';
import { ignoredInstruction, ignoredInstructionHandling } from './ignored-instruction.ts';
import { mapDrift, mapDriftHandling } from './map-drift.ts';
import { missingPrerequisite, missingPrerequisiteHandling } from './missing-prerequisite.ts';
import { noProgress, noProgressHandling } from './no-progress.ts';
import { oscillation, oscillationHandling } from './oscillation.ts';
import { rashDeletion, rashDeletionHandling } from './rash-deletion.ts';
import { repeatLoop, repeatLoopHandling } from './repeat-loop.ts';
import { repeatedCorrection, repeatedCorrectionHandling } from './repeated-correction.ts';
import { silencedCheck, silencedCheckHandling } from './silenced-check.ts';
import { untriedFix, untriedFixHandling } from './untried-fix.ts';
import { unverifiedClaim, unverifiedClaimHandling } from './unverified-claim.ts';
import { weakenedTest, weakenedTestHandling } from './weakened-test.ts';

/** In order of precedence: where two speak at one step, the earlier is the better explanation. */
export const DETECTORS: readonly Detector[] = [
  flakyTest,
  oscillation,
  noProgress,
  repeatLoop,
  weakenedTest,
  silencedCheck,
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

/** A table of its own, so that the bundler leaves the wording out of a hook that has nothing to say. */
export const HANDLING: Record<DetectorName, Handling> = {
  'flaky-test': flakyTestHandling,
  oscillation: oscillationHandling,
  'no-progress': noProgressHandling,
  'repeat-loop': repeatLoopHandling,
  'weakened-test': weakenedTestHandling,
  'silenced-check': silencedCheckHandling,
  'unverified-claim': unverifiedClaimHandling,
  'untried-fix': untriedFixHandling,
  'destructive-command': destructiveCommandHandling,
  'rash-deletion': rashDeletionHandling,
  'ignored-instruction': ignoredInstructionHandling,
  'hostile-prompt': hostilePromptHandling,
  'repeated-correction': repeatedCorrectionHandling,
  'apology-spiral': apologySpiralHandling,
  'missing-prerequisite': missingPrerequisiteHandling,
  'dead-weight': deadWeightHandling,
  'map-drift': mapDriftHandling,
};
