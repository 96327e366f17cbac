import { aiderFormat } from '../aider/saved.ts';
import { claudeCodeFormat } from '../claude-code/saved.ts';
import { clineFormat } from '../cline/saved.ts';
import { codexFormat } from '../codex/saved.ts';
import { copilotFormat } from '../copilot-cli/saved.ts';
import { geminiDocumentFormat, geminiLogFormat } from '../gemini-cli/saved.ts';
import { miniSweAgentFormat } from '../mini-swe-agent/saved.ts';
import { openCodeDatabaseFormat, openCodeExportFormat, openCodeFilesFormat } from '../opencode/saved.ts';
import { openHandsCompletionFormat, openHandsEventsFormat } from '../openhands/saved.ts';
import { specStoryFormat } from '../specstory/saved.ts';
import { sweAgentFormat } from '../swe-agent/saved.ts';
import { assertFirstRecordFits } from './bytes.ts';
import type { Identity, SavedFormat } from './format.ts';
import { Glimpse } from './glimpse.ts';

/** The first to recognise a file has it. Those that can tell from the first record come before those that search. */
export const SAVED_FORMATS: readonly SavedFormat[] = [
  specStoryFormat,
  aiderFormat,
  openCodeDatabaseFormat,
  codexFormat,
  copilotFormat,
  geminiLogFormat,
  claudeCodeFormat,
  geminiDocumentFormat,
  clineFormat,
  openHandsEventsFormat,
  openCodeExportFormat,
  openCodeFilesFormat,
  sweAgentFormat,
  miniSweAgentFormat,
  openHandsCompletionFormat,
];

export const SAVED_AGENTS: readonly string[] = [...new Set(SAVED_FORMATS.map(({ agent }) => agent))].sort();

export function formatNamed(name: string): SavedFormat {
  const format = SAVED_FORMATS.find((known) => known.name === name);
  if (!format) throw new Error(`no saved format is named ${name}`);
  return format;
}

export type Recognised = Identity & { format: string };

/** Undefined where the file is no session. Throws where it cannot be read. */
export function recognise(path: string): Recognised | undefined {
  const glimpse = new Glimpse(path);
  try {
    for (const format of SAVED_FORMATS) {
      const identity = format.identify(glimpse);
      if (identity) return { ...identity, format: format.name };
    }
    assertFirstRecordFits(path);
    return undefined;
  } finally {
    glimpse.close();
  }
}
