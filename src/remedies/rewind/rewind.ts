import { join } from 'node:path';
import type { Cut, Fork, SourceSession } from '../../agents/fork/forker.ts';
import { agentNamed } from '../../agents/registry.ts';
import { UserError } from '../../base/system/errors.ts';
import { writeAtomically } from '../../base/system/files.ts';
import { requireRoomForUndo } from '../../base/system/state-access.ts';
import { count } from '../../base/text/plain.ts';
import { firstOpenFinding, shortSession } from '../../engine/policy/advice.ts';
import type { CallEvent, PromptEvent } from '../../events/event.ts';
import { isAlarm } from '../../events/finding.ts';
import { assertUnchanged, changeFiles, newChangeDir, saveProposals } from '../../store/changes/undo.ts';
import type { FolderWrite } from '../../store/changes/work-tree.ts';
import { Store } from '../../store/checkpoints/store.ts';
import { appendToJournal, type JournalRecord, journalPath, seedPathOf } from '../../store/journal/journal.ts';
import type { Workspace } from '../../store/settings/load.ts';
import type { Recorded } from '../../watch/recorded.ts';
import { assertIdle } from './at-work.ts';
import { cannotUndo } from './cannot-undo.ts';
import { type FilesPlan, planFiles } from './files.ts';
import { planFolders } from './folders.ts';
import { patchBytes } from './patch.ts';
import { amendedPrompt, asArgument, type Generated, generatedParts } from './prompt.ts';
import { saveRewind } from './record.ts';

export type RewindRequest = {
  /** Go back to just before this step. Default: the onset of the first open finding, or with `fresh` the start. */
  to?: number;
  /** The user's correction. */
  message?: string;
  /** A new conversation from one brief, in place of a cut copy. */
  fresh?: boolean;
  only?: 'files' | 'conversation';
  /** Go ahead although the agent seems to be at work. */
  force?: boolean;
};

/** Everything that a rewind would do. Making it changes nothing in the project or the agent's store. */
export type RewindPlan = {
  step: number;
  /** Set where `step` is earlier than the one asked for, and says why. */
  widened?: string;
  prompt: string;
  /** What stands around the user's correction in it. */
  generated: Generated;
  files: FilesPlan & { folders: FolderWrite[] };
  cannotUndo: string[];
  /** The user's later prompts, which go with the cut. */
  droppedPrompts: string[];
  /** Does it, with the prompt as the user left it and the correction that went into that. */
  apply(prompt: string, message?: string): Promise<RewindResult>;
};

export type RewindResult = {
  /** The session to go on in: the new one, or the same where only the files went back. */
  session: string;
  step: number;
  prompt: string;
  restored: string[];
  kept: string[];
  conflicts: string[];
  /** Empty where only the files went back. */
  resume: string[];
  /** The new session starts with no conversation. */
  empty?: boolean;
  /** Where to run `resume`. */
  cwd: string;
  widened?: string;
  cannotUndo: string[];
  unprotected: string[];
  /** The abandoned changes as a patch. */
  diff?: string;
  /** The folder with a proposed version of each conflicting file. */
  proposals?: string;
};

const NO_FILES: FilesPlan = { writes: [], kept: [], conflicts: [], unprotected: [], spared: [], recovered: [] };

export const defaultStep = ({ report }: Recorded): number | undefined => firstOpenFinding(report.findings)?.onset;

function chooseStep(recorded: Recorded, { to, fresh }: RewindRequest): number {
  const step = to ?? (fresh ? 1 : defaultStep(recorded));
  const next = `To see the steps, run: stopdigging status --all --session ${shortSession(recorded.header.session)}`;
  if (step === undefined)
    throw new UserError('This session has no open finding to go back to, so name a step with --to.', next);
  if (!Number.isInteger(step) || !recorded.steps[step - 1])
    throw new UserError(`There is no step ${step}: this session has ${count(recorded.steps.length, 'step')}.`, next);
  return step;
}

export async function planRewind(where: Workspace, recorded: Recorded, request: RewindRequest): Promise<RewindPlan> {
  const { header, steps, report } = recorded;
  const asked = chooseStep(recorded, request);
  if (!request.force) assertIdle(recorded);
  const source: SourceSession = {
    host: where.host,
    session: header.session,
    transcript: header.transcript,
    cwd: header.cwd ?? header.root,
  };
  const cut = await findCut(source, recorded, asked, request);
  const step = cut.index + 1;

  const conversationOnly = request.only === 'conversation';
  const files = conversationOnly ? NO_FILES : planFiles(where, recorded, step);
  const folders = conversationOnly
    ? []
    : planFolders(new Store(where.host, where.project), steps.slice(step - 1), files.writes);
  const dir = newChangeDir(where.project);
  const diff = files.writes.length ? join(dir, 'abandoned.diff') : undefined;
  const held = new Set(recorded.responses.map((response) => response.held));
  const prompts = steps.flatMap(({ step: at, prompt }) =>
    prompt && !held.has(prompt.id) ? { at, text: cut.prompts.get(prompt.id) ?? prompt.text } : [],
  );
  const repeated = request.fresh ? prompts : prompts.filter(({ at }) => at === step && request.only !== 'files');
  const restored = files.writes.map(({ path }) => path);
  const conflicts = files.conflicts.map(({ path }) => path);
  const notUndone = cannotUndo(where, recorded, step, conversationOnly ? undefined : files);
  const findings = report.findings.filter(({ lastStep = 0, state }) => lastStep >= step && state !== 'allowed');
  const changedIn = (from: number, before: number): string[] => [
    ...new Set(steps.slice(from - 1, before - 1).flatMap(({ changed = [] }) => changed)),
  ];
  const widened =
    cut.widenedTo &&
    `The agent cannot be cut at step ${asked}, so files and conversation go back to step ${step}, ${cut.widenedTo}.`;
  const generated = generatedParts({
    requests: repeated.map(({ text }) => text),
    findings,
    earlier: changedIn(Math.min(step, ...findings.filter(isAlarm).map(({ onset = step }) => onset)), step),
    restored,
    untouched: conversationOnly ? changedIn(step, steps.length + 1) : conflicts,
    diffPath: diff,
    only: request.only,
  });

  return {
    step,
    widened,
    files: { ...files, folders },
    cannotUndo: notUndone,
    droppedPrompts:
      request.fresh || request.only === 'files' ? [] : prompts.filter(({ at }) => at > step).map(({ text }) => text),
    prompt: amendedPrompt(generated, request.message),
    generated,
    async apply(prompt, message = request.message) {
      requireRoomForUndo(where.project);
      assertUnchanged(where.project, files.writes);
      // The conversation is copied before any file changes: that can fail, and an unused copy does no harm.
      const fork = await cut.fork?.();
      if (diff)
        writeAtomically(diff, patchBytes(files.writes.map(({ path, from, to }) => ({ path, from: to, to: from }))));
      const proposals = files.conflicts.some(({ proposal }) => proposal)
        ? saveProposals(dir, files.conflicts)
        : undefined;
      const foldersSince = ((steps[step - 1]?.prompt ?? steps[step - 1]?.call)?.at ?? 0) - 20;
      changeFiles(where.project, {
        what: `the rewind to step ${step}`,
        writes: files.writes,
        folders,
        dir,
        foldersSince,
        journals: [recorded.journal, ...(fork ? [journalPath(where.project, header.agent, fork.session)] : [])],
      });
      if (fork) seedJournal(where, recorded, fork, request.fresh ? 1 : step);
      const resume = fork?.resume(asArgument(prompt)) ?? [];
      const { kept, unprotected } = files;
      const result = {
        session: fork?.session ?? header.session,
        step,
        prompt,
        restored,
        kept,
        conflicts,
        resume,
        empty: fork?.empty,
        cwd: source.cwd,
        widened,
        cannotUndo: notUndone,
        unprotected,
        diff,
        proposals,
      };
      saveRewind(recorded.journal, { at: Date.now(), dir, steps: steps.length, message, result });
      return result;
    },
  };
}

async function findCut(
  source: SourceSession,
  { header, steps }: Recorded,
  asked: number,
  { only, fresh }: RewindRequest,
): Promise<Omit<Cut, 'fork'> & Partial<Cut>> {
  if (only === 'files') return { index: asked - 1, prompts: new Map() };
  const forker = await agentNamed(header.agent)?.forker?.();
  if (!forker)
    throw new UserError(
      `A conversation of ${header.agent} cannot be rewound.`,
      'For the files alone, run: stopdigging rewind --files-only',
    );
  const events = steps.map(({ prompt, call }) => (prompt ?? call) as PromptEvent | CallEvent);
  if (!fresh) return forker.findCut(source, events, asked - 1);
  // A fresh start needs no transcript, but where there is one it has the user's exact words.
  const prompts = await forker.findCut(source, events, 0).then(
    (cut) => cut.prompts,
    () => new Map<string, string>(),
  );
  return { index: asked - 1, prompts, fork: () => forker.fresh(source) };
}

/** The new session keeps the steps before the cut, under the same numbers, so that it can be rewound further. */
function seedJournal({ project }: Workspace, { header, records, steps }: Recorded, fork: Fork, step: number): void {
  const first = steps[step - 1];
  const kept = new Set<JournalRecord | undefined>([
    ...records.slice(0, records.indexOf((first?.prompt ?? first?.call) as JournalRecord)),
    ...steps.slice(0, step - 1).map(({ result }) => result),
  ]);
  const past = records.filter((record) => kept.has(record) && record.type !== 'journal' && record.type !== 'cursor');
  const parent = { session: header.session, step };
  const start = {
    ...header,
    session: fork.session,
    startedAt: Date.now(),
    transcript: undefined,
    pid: undefined,
    parent,
  };
  appendToJournal(seedPathOf(journalPath(project, header.agent, fork.session)), [start, ...past]);
}
