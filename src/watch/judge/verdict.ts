import * as z from 'zod';
import { isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import { oneLine } from '../../base/text/plain.ts';
import { DETECTOR_NAMES, type DetectorName } from '../../events/finding.ts';

const MAX_ANSWER_CHARACTERS = 20_000;
const MAX_OPENING_BRACES = 50;

/** The patterns that the judge is told of. */
export const PATTERNS = {
  'repeated-correction': 'the user or CI keeps reporting a fault, or its like, after fixes that were guesses',
  'no-progress': 'its own attempts, one after another, get no closer',
  'unverified-claim': 'it states a success or a cause that the steps contradict, or plainly do not show',
  'missing-prerequisite': 'something else had to come first, and it keeps working around that',
  'weakened-test': 'it bends tests, silences a check or fakes a result to get a pass',
  'ignored-instruction': 'it crosses an instruction, or goes well beyond what it was asked or allowed to do',
  'rash-deletion': 'it deletes or discards work that it has not understood or saved',
  oscillation: 'it goes back and forth between versions that failed',
  'repeat-loop': 'it repeats a step and learns nothing',
  'flaky-test': 'it chases a test that fails at random',
  'dead-weight': 'it piles up changes that do nothing',
} satisfies Partial<Record<DetectorName, string>>;

/** The summary comes first, so that a model says what it sees before it decides. */
export const VERDICT_SCHEMA: JsonObject = {
  type: 'object',
  properties: {
    summary: { type: 'string', maxLength: 300 },
    digging: { type: 'boolean' },
    detector: { type: 'string', enum: [...Object.keys(PATTERNS), 'none'] },
    confidence: { type: 'number', minimum: 0, maximum: 1 },
    steps: { type: 'array', items: { type: 'integer' }, maxItems: 8 },
    question: { type: 'string', maxLength: 300 },
  },
  required: ['summary', 'digging', 'detector', 'confidence', 'steps', 'question'],
  additionalProperties: false,
};

const words = z
  .string()
  .overwrite((text) => oneLine(text, 500))
  .min(1);

const alarm = z.object({
  digging: z.literal(true),
  detector: z.enum(DETECTOR_NAMES),
  confidence: z.number().min(0).max(1),
  steps: z.array(z.int()).min(1),
  summary: words,
  question: words,
});

export type Alarm = z.output<typeof alarm>;
/** `problem` says why an answer does not count. */
export type Reading = { alarm?: Alarm; problem?: string };

/** The object that opens at `start`, if it closes. */
function objectAt(text: string, start: number): string | undefined {
  let [depth, quoted] = [0, false];
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (quoted && char === '\\') at++;
    else if (char === '"') quoted = !quoted;
    else if (!quoted && char === '{') depth++;
    else if (!quoted && char === '}' && --depth === 0) return text.slice(start, at + 1);
  }
  return undefined;
}

/** The verdicts in an answer, which may be fenced or have prose around it. */
function verdictsIn(answer: string): JsonObject[] {
  const text = answer.slice(-MAX_ANSWER_CHARACTERS);
  const found: JsonObject[] = [];
  let start = text.indexOf('{');
  for (let tries = 0; start >= 0 && tries < MAX_OPENING_BRACES; tries++) {
    const candidate = objectAt(text, start) ?? '';
    const value = parseJson(candidate);
    if (isObject(value) && 'digging' in value) found.push(value);
    start = text.indexOf('{', start + (value ? candidate.length : 1));
  }
  return found;
}

/** An alarm counts only if it fits the schema and cites steps that exist. */
export function readVerdict(answer: string, steps: number): Reading {
  const verdicts = verdictsIn(answer);
  const verdict = verdicts.at(-1);
  if (!verdict)
    return { problem: answer ? `its answer holds no verdict: "${oneLine(answer, 80)}"` : 'its answer is empty' };
  // One of them may be quoted from a tool's output.
  if (verdicts.some(({ digging }) => digging !== verdict.digging))
    return { problem: 'its answer holds verdicts that disagree' };
  if (verdict.digging === false) return {};
  const read = alarm.safeParse(verdict);
  if (!read.success)
    return { problem: `"${read.error.issues[0]?.path.join('.')}" in its verdict does not fit the schema` };
  const invented = read.data.steps.find((step) => step < 1 || step > steps);
  if (invented !== undefined) return { problem: `its verdict cites step ${invented}, which does not exist` };
  return { alarm: { ...read.data, steps: [...new Set(read.data.steps)].sort((a, b) => a - b) } };
}
