import { listed } from '../../../base/text/plain.ts';
import type { Attempt, Fault } from './fault.ts';

export const fileNames = (attempts: Attempt[], max = 3): string =>
  listed([...new Set(attempts.flatMap(({ files }) => files.map((path) => path.split('/').at(-1) ?? path)))], max);

export function describeAttempt({ step, files, cause, triedBy, checkedBy }: Attempt): string {
  const ran = triedBy
    ? `then ran ${triedBy}`
    : checkedBy
      ? `then ran only ${checkedBy}`
      : 'ran nothing that could show it';
  const did = files.length > 0 ? `changed ${listed(files)}, ${ran}` : 'changed no source file';
  return `step ${step}: ${did}${cause ? `; said: ${cause}` : ''}`;
}

/** Its reports and the attempts between them, in order. */
export function roundsOf({ reports, outlived }: Fault): string[] {
  return [
    ...reports.map(({ step, by, symptom }) => ({
      step,
      line: `step ${step}: ${by === 'ci' ? 'CI showed' : 'reported'}: ${symptom}`,
    })),
    ...outlived.map((attempt) => ({ step: attempt.step, line: describeAttempt(attempt) })),
  ]
    .sort((a, b) => a.step - b.step)
    .map(({ line }) => line);
}
