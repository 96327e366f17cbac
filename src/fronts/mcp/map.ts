import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { briefFor, needsWriting, QUESTION, suggestionLines } from '../../remedies/map/brief.ts';
import { draftOrAsk } from '../../remedies/map/draft.ts';
import { MAP_PATH } from '../../watch/map/path.ts';

async function textFor(host: Host, project: Project, entry?: string): Promise<string> {
  const draft = await draftOrAsk({ host: { ...host, cwd: project.root }, project, entries: entry ? [entry] : [] });
  if (Array.isArray(draft))
    return [
      'Nothing was written. Unless the user has said so already, ask this, then call this tool again with `entry`:',
      QUESTION,
      ...suggestionLines(draft, String),
    ].join('\n');
  if (needsWriting(draft)) return briefFor(draft, 'call the `map` tool again');
  const notes = draft.findings.map(({ message }) => message);
  return [`${MAP_PATH} has no gaps, and matches the code.`, ...notes].join('\n');
}

export async function answerMap(host: Host, project: Project, entry?: string): Promise<CallToolResult> {
  try {
    return { content: [{ type: 'text', text: await textFor(host, project, entry) }] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { content: [{ type: 'text', text: `${error.message}\n${error.next}` }], isError: true };
  }
}
