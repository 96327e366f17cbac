import { count } from '../../base/text/plain.ts';
import { fileNames, roundsOf } from '../facts/faults/describe.ts';
import type { Fault } from '../facts/faults/fault.ts';
import { brief } from '../facts/runs.ts';
import type { Detector, Handling, Sighting } from './detector.ts';

const REPRODUCE = 'Before another edit, reproduce the fault and show its cause, or ask for what would show it.';
const ASK_FOR_STEPS = 'Can you give steps that reproduce it, or would you rather rewind to before the first attempt?';

function factOf({ back, rounds, fixes, reports, outlived }: Fault): string {
  const { by, symptom = '' } = reports.at(-1) ?? {};
  const after = fixes === 1 ? 'a fix' : count(fixes, 'fix', 'fixes');
  if (back === 'instruction')
    return `The same correction has been given ${count(fixes + 1, 'time')}: "${brief(symptom, 12)}"`;
  if (back === 'same-files')
    return `The last fix, to ${fileNames(outlived.slice(-1), 2)}, was not tried and is being reworked after "${brief(symptom, 12)}"`;
  if (back === 'next')
    return `${count(rounds, 'fix', 'fixes')} in a row have each been followed by a failure, now "${brief(symptom, 12)}"`;
  return `${by === 'ci' ? 'CI shows the failure' : 'The fault is reported'} again after ${after}: "${brief(symptom, 12)}"`;
}

function adviceFor({ outlived }: Fault): string {
  const cause = outlived.findLast((attempt) => attempt.cause)?.cause;
  const untried = outlived.every(({ triedBy }) => !triedBy) ? ', with nothing run that could show the fault' : '';
  const files = fileNames(outlived);
  const tried = [files && `changes to ${files}${untried}`, cause && `the explanation "${brief(cause, 12)}"`];
  return tried.some(Boolean) ? `Tried so far: ${tried.filter(Boolean).join('; ')}. ${REPRODUCE}` : REPRODUCE;
}

function lessonsOf({ reports, outlived }: Fault): string[] {
  const symptoms = [...new Set(reports.map(({ symptom }) => symptom))];
  return [
    ...symptoms.map((symptom, index) => `${index ? 'Reported later' : 'The symptom'}: ${symptom}`),
    ...outlived.flatMap(({ cause }) => (cause ? `A fix for this cause did not end it: ${cause}` : [])),
    'Reproduce the fault and show its cause before editing.',
  ];
}

function sighting(fault: Fault): Sighting {
  const { askedAt, onset, back, rounds } = fault;
  const common = {
    key: String(askedAt),
    severity: 'warn' as const,
    renews: true,
    onset: onset ?? askedAt + 1,
    message: factOf(fault),
    evidence: roundsOf(fault),
  };
  if (back === 'instruction') return { ...common, variant: 'instruction' };
  const variant = rounds === 1 ? 'came-back' : 'keeps-coming-back';
  return { ...common, variant, advice: adviceFor(fault), lessons: lessonsOf(fault) };
}

export const repeatedCorrection: Detector = {
  name: 'repeated-correction',
  scope: 'session',
  start: () => ({}),
  observe: (_state, _moment, { faultBack }) => faultBack && [sighting(faultBack)],
};

export const repeatedCorrectionHandling: Handling = {
  followsFault: true,
  wording: {
    advice: REPRODUCE,
    question: ASK_FOR_STEPS,
    besideNudge: 'rewind',
  },
  variants: {
    'came-back': {
      advice: REPRODUCE,
      question: ASK_FOR_STEPS,
      besideNudge: 'nothing',
    },
    instruction: {
      advice: 'Say in one sentence what the correction asks for, and check the next step against it.',
      question: "Should this go into the project's instructions, or would you rather rewind?",
    },
  },
  nextStep: 'Go back to before the first fix, and have the agent reproduce the fault before it edits.',
};
