import { plain } from '../../base/text/plain.ts';
import type { Finding } from '../../events/finding.ts';
import { inShell } from '../../events/spelling.ts';
import { type Advice, advise, rewindCommand, type SessionSummary } from './advice.ts';
import { wordingFor } from './handling.ts';

const MAX_WORDS_TO_AGENT = 80;
const WAY_OUT = 'Stopping to report is a good outcome.';
const WAY_OUT_BY_TOOL = "Stopping to report, or calling stopdigging's blocked tool, is a good outcome.";

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** The pattern's name, the measured fact, and what follows. Where that is too long, the fact gives way. */
function toAgent({ detector, message }: Finding, ...rest: string[]): string {
  const [opening, closing] = [`stopdigging (${detector}):`, rest.join(' ')];
  const room = MAX_WORDS_TO_AGENT - wordsOf(`${opening} ${closing}`).length;
  const fact = wordsOf(message);
  return `${opening} ${fact.length > room ? `${fact.slice(0, room).join(' ')}…` : message} ${closing}`;
}

export const nudge = (finding: Finding, hasBlockedTool = false): string =>
  toAgent(finding, wordingFor(finding).advice, hasBlockedTool ? WAY_OUT_BY_TOOL : WAY_OUT);

export const denial = (finding: Finding): string =>
  toAgent(finding, 'The call was not run.', wordingFor(finding).advice, WAY_OUT);

export const reportRequest = (finding: Finding): string =>
  toAgent(
    finding,
    'This is the place to stop. Please make no more tool calls, and reply with a short report:',
    'what you tried, what each attempt showed, and what a person should decide. That is a good outcome.',
  );

const allowCommand = ({ id }: Finding): string => `stopdigging allow ${id}`;

export const lineToUser = (finding: Finding, done: string, spell = inShell): string =>
  `stopdigging ${done} (${finding.detector}): ${finding.message} If this is intended: ${spell(allowCommand(finding))}`;

export const lateVerdict = (finding: Finding, spell = inShell): string =>
  `stopdigging on the last turn (${finding.detector}): ${finding.message} ${wordingFor(finding).question} The agent is told with your next prompt. If this is intended: ${spell(allowCommand(finding))}`;

export function besideNudge(finding: Finding, { session, steps, spell = inShell }: SessionSummary): string | undefined {
  const shown = wordingFor(finding).besideNudge;
  if (shown !== 'rewind') return shown ? undefined : lineToUser(finding, 'nudged the agent', spell);
  const command = rewindCommand(session, finding.onset ?? steps);
  return `${factAndQuestion(finding, false)} To go back to before the first attempt: ${spell(command)}`;
}

export function holdQuestion(findings: Finding[]): string {
  const [first] = findings as [Finding];
  const facts = findings.slice(0, 3).map(({ message }) => message);
  return `stopdigging held this call (${first.detector}): ${facts.join(' ')} ${wordingFor(first).question}`;
}

/** One question, and the command for each way forward, the recommended one first. */
export function stopQuestion(finding: Finding, summary: SessionSummary): string {
  const advice = advise(summary);
  const { session, steps, spell = inShell } = summary;
  const ways: [Advice['remedy'] | 'allow', string, string][] = [
    [
      'rewind',
      'Rewind',
      spell(advice?.remedy === 'rewind' ? advice.command : rewindCommand(session, finding.onset ?? steps)),
    ],
    ['start-over', 'Start over', spell(rewindCommand(session, 'fresh'))],
    ['correct', 'Correct', 'reply with what to do differently'],
    ['allow', 'Intended', spell(allowCommand(finding))],
  ];
  const lines = ways
    .sort(([a], [b]) => Number(b === advice?.remedy) - Number(a === advice?.remedy))
    .map(
      ([remedy, name, how]) =>
        `  ${name}${remedy === advice?.remedy ? ` (recommended: ${advice.reason})` : ''}: ${how}`,
    );
  return [
    `stopdigging stopped the agent (${finding.detector}): ${finding.message}`,
    wordingFor(finding).question,
    ...lines,
  ].join('\n');
}

export function adviceLine({ remedy, reason, command }: Advice, spell = inShell): string {
  if (remedy === 'correct') return `A plain correction should do, as ${reason}.`;
  return `${remedy === 'rewind' ? 'A rewind' : 'Starting over'} should work best (${reason}): ${spell(command)}`;
}

const quoted = (text: string): string => plain(text).replace(/\s*\n\s*/g, ' ');

export function promptHeld(calm: string | undefined, advice: Advice | undefined, spell = inShell): string {
  return [
    'stopdigging held this prompt once. Send it again and it goes through.',
    ...(calm ? [`A calm version: ${quoted(calm)}`] : []),
    advice ? adviceLine(advice, spell) : `To go back to before the mistake instead: ${spell('stopdigging rewind')}`,
  ].join('\n');
}

export const promptRewritten = (calm: string): string =>
  `stopdigging sent a calm version of your prompt: ${quoted(calm)}`;

export const factAndQuestion = (finding: Finding, ask: boolean): string =>
  `stopdigging (${finding.detector}): ${finding.message}${ask ? ` ${wordingFor(finding).question}` : ''}`;
