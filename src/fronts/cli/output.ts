import { InvalidArgumentError } from 'commander';
import picocolors from 'picocolors';
import { oneLine, plain } from '../../base/text/plain.ts';
import { type Finding, isAlarm, type Severity } from '../../events/finding.ts';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const forced = FORCE_COLOR !== undefined && FORCE_COLOR !== '0';
export const colors = picocolors.createColors(
  !NO_COLOR && (forced || (Boolean(process.stdout.isTTY) && TERM !== 'dumb')),
);

/** Text from a user, an agent or a file must pass through `plain` or `oneLine` before it is coloured and printed. */
export function print(text = ''): void {
  process.stdout.write(`${text}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

/** One line of JSON. JSON.stringify leaves the C1 controls raw, and some terminals obey them. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`));
}

const SEVERITY_COLORS: Record<Severity, (text: string) => string> = {
  note: colors.dim,
  warn: colors.yellow,
  stop: colors.red,
};

export const severityLabel = (severity: Severity): string => SEVERITY_COLORS[severity](severity);

const terminalColumns = (): number =>
  process.stdout.isTTY ? Math.min(process.stdout.columns || 80, 120) : Number.POSITIVE_INFINITY;

/** Breaks prose at spaces to fit the terminal. Piped output is left on one line, for grep. */
export function wrap(text: string, indent: string, columns = terminalColumns()): string {
  const width = columns - indent.length;
  const lines = [''];
  for (const word of text.split(' ')) {
    const line = lines.at(-1) ?? '';
    if (line && line.length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] = line ? `${line} ${word}` : word;
  }
  return lines.map((line) => indent + line).join('\n');
}

/** A finding as every command shows it: a heading with its place, the message, the evidence. */
export function formatFinding(finding: Finding, maxEvidence = 8): string {
  const { severity, detector, step, onset, lastStep = step, path, line, message, evidence } = finding;
  // The message is that of the last sighting.
  const seen = lastStep === step ? `step ${step}` : `steps ${step} to ${lastStep}`;
  const place = [
    step && (onset && onset < step ? `${seen}, from step ${onset}` : seen),
    path && oneLine(line ? `${path}:${line}` : path, 200),
  ].filter(Boolean);
  const more = evidence.length - maxEvidence;
  return [
    `  ${severityLabel(severity)}  ${colors.bold(detector)}  ${colors.dim(place.join('  '))}`.trimEnd(),
    wrap(oneLine(message, 1000), '        '),
    ...evidence.slice(0, maxEvidence).map((text) => colors.dim(`          ${oneLine(text, 300)}`)),
    ...(more > 0 ? [colors.dim(`          and ${more} more (--json has them all)`)] : []),
  ].join('\n');
}

/** Exit status 1 where a checking command has a finding above `note`. */
export function failOnAlarms(findings: Finding[]): void {
  if (findings.some(isAlarm)) process.exitCode = 1;
}

/** For commander: an option that takes a whole number from 1 up. */
export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It should be a whole number from 1 up.');
  return Number(text);
}
