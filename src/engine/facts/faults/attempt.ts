import { isInProject } from '../../../base/text/paths.ts';
import { oneLine } from '../../../base/text/plain.ts';
import { unixCore } from '../../../events/shell.ts';
import type { MessageTone } from '../../../events/tone.ts';
import type { ResultMoment } from '../../detectors/detector.ts';
import { isEdit } from '../attempts.ts';
import { commandOf } from '../runs.ts';
import type { Attempt, Fault } from './fault.ts';

const MAX_FILES = 8;

/** The agent's own plans and notes, and prose: no fix to what a program does. */
const NOTES = /(?:^|\/)(?:\.(?:claude|codex|gemini|context|planning)\/|te?mp\/)|\.(?:md|log)$/i;
/** They move files, commits and processes about, and show nothing of how the program behaves. */
const CHORE =
  /^(?:git|gh (?!run|pr checks)|rm|mv|cp|sed|cat|tee|echo|mkdir|touch|chmod|kill|pkill|sleep|open)\b|\b(?:fmt|gofmt|format|prettier|deploy|build|install|restart|generate)\b/;
const BOOKKEEPING_TOOL = /think|memory|todo|docs?\b|context7|search|linear|jira|notion/i;
const RUN_OUTPUT = /\.(?:log|out|output|png|jpe?g)$/;

/** Whether a call could have shown how the program behaves. Where that is unknown, it is taken to. */
function exercises({ call: { tool, shell }, event }: ResultMoment): boolean {
  if (tool.kind === 'mcp') return !BOOKKEEPING_TOOL.test(`${tool.server} ${tool.tool}`);
  if (tool.kind === 'read') return RUN_OUTPUT.test(tool.path);
  if (!shell) return tool.kind === 'delegate' || Boolean(event.outcome?.runner);
  if (shell.runsTests || event.outcome?.runner) return true;
  if (shell.waits && /\b(?:curl|wget|logs?|checks|watch|view)\b/.test(unixCore(shell))) return true;
  if (shell.effect === 'reads' || shell.effect === 'checks' || shell.changesEnvironment) return false;
  return unixCore(shell)
    .split('; ')
    .some((part) => part && !CHORE.test(part));
}

export const fixedFiles = (moment: ResultMoment, rootKnown: boolean): string[] =>
  isEdit(moment) ? moment.changed.filter((path) => !NOTES.test(path) && (!rootKnown || isInProject(path))) : [];

/** Adds a call to the attempt that is under way. */
export function noteWork(fault: Fault, moment: ResultMoment, files: string[]): void {
  const { call, event, step } = moment;
  if (event.status === 'refused' || event.status === 'rejected' || event.status === 'interrupted') return;
  if (files.length > 0) {
    const { attempt } = fault;
    fault.attempt = {
      step: attempt?.files.length ? attempt.step : step,
      files: [...new Set([...(attempt?.files ?? []), ...files.map((path) => oneLine(path, 200))])].slice(0, MAX_FILES),
      cause: attempt?.cause,
    };
  }
  const { attempt } = fault;
  if (!attempt) return;
  const isCheck = call.shell?.effect === 'checks';
  if (exercises(moment) || (isCheck && fault.isStatic)) attempt.triedBy = commandOf(call);
  else if (isCheck) attempt.checkedBy = commandOf(call);
  if (call.shell?.irreversible?.includes('git push')) attempt.pushed = true;
}

/** A cause or a fix that the agent announces is an attempt too, though it may lie in a setting or in advice. */
export function noteAccount(fault: Fault, step: number, tone: MessageTone, closing: boolean): void {
  const { cause, offersFix, gathers } = tone;
  if (cause || (closing && offersFix && fault.isFault)) fault.attempt ??= { step, files: [] };
  const attempt: Attempt | undefined = fault.attempt;
  if (!attempt) return;
  attempt.cause = cause ?? attempt.cause;
  if (closing) attempt.gathers = gathers && !offersFix && !attempt.cause;
}
