import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { version } from '../../../package.json';
import { AGENTS } from '../../agents/registry.ts';
import { logFault } from '../../base/system/faults.ts';
import type { Host } from '../../base/system/host.ts';
import { findProject } from '../../base/system/project.ts';
import { blockedSighting } from '../../engine/detectors/missing-prerequisite/opinions.ts';
import { readLedger } from '../../remedies/prune/ledger.ts';
import { appendToJournal } from '../../store/journal/journal.ts';
import { scrub } from '../../store/journal/scrub.ts';
import { loadSettings } from '../../store/settings/load.ts';
import { MAP_PATH } from '../../watch/map/path.ts';
import { isPaused } from '../../watch/pause.ts';
import { type Caller, findCaller } from './sessions.ts';
import { describeTried } from './tried.ts';

/** Neither `blocked` nor `tried` touches the project, which lets an agent call them without asking. */
const annotations = { readOnlyHint: true, openWorldHint: false };
/** Three of these fit in a journal's record of the call. */
const MAX_CHARACTERS = 1000;

const sentence = z.string().trim().min(1).max(MAX_CHARACTERS);
const answer = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

export function createServer(host: Host): McpServer {
  const server = new McpServer({ name: 'stopdigging', version });
  const told = AGENTS.map(({ mcp }) => mcp?.projectVariable && host.env[mcp.projectVariable]).find(Boolean);
  const project = findProject(host, told ?? host.cwd);

  async function callerOf(tool: string): Promise<Caller | undefined> {
    const { settings } = loadSettings(host, project);
    return findCaller(project, settings, tool, server.server.getClientVersion()?.name);
  }

  /** For an agent whose hooks do not see MCP calls. Where they do, the call itself makes the finding. */
  async function tellHooks({ key: _, ...finding }: ReturnType<typeof blockedSighting>): Promise<void> {
    const caller = host.env.STOPDIGGING_OFF || isPaused(project) ? undefined : await callerOf('blocked');
    if (caller?.by !== 'work') return;
    appendToJournal(caller.recorded.journal, [
      scrub({
        type: 'opinion',
        source: 'agent',
        at: Date.now(),
        finding: { detector: 'missing-prerequisite', ...finding },
      }),
    ]);
  }

  server.registerTool(
    'blocked',
    {
      title: 'I am blocked',
      description:
        'Say that the task cannot be done well until something else is done or decided. It ends your turn and puts the question to the user. Call it instead of working around the obstacle, weakening a test or trying the same thing again. That is a good outcome.',
      inputSchema: {
        reason: sentence.describe('What blocks you, in one sentence, with the evidence.'),
        first: sentence.optional().describe('What should come first, in one sentence.'),
        question: sentence.optional().describe('One question for the user that names the choices.'),
      },
      annotations,
    },
    async (input) => {
      const sighting = blockedSighting(input);
      await tellHooks(sighting).catch((error) => logFault(host, 'mcp', error));
      const request =
        'This is the place to stop. Please make no more tool calls, and end your turn by telling the user this:';
      return answer([request, ...sighting.evidence, sighting.question].join('\n'));
    },
  );

  server.registerTool(
    'tried',
    {
      title: 'What has been tried',
      description:
        'List what this session has tried, with the result of each attempt, and the changes that were measured and kept or dropped in this project. Call it before another try at a failure, after your context was compacted, or before an optimisation.',
      inputSchema: {},
      annotations,
    },
    async () => answer(describeTried((await callerOf('tried'))?.recorded, readLedger(project))),
  );

  server.registerTool(
    'map',
    {
      title: 'Map an algorithm',
      description: `Draft or update the skeleton of ${MAP_PATH}, with the stages of one algorithm in the order in which they run, and get instructions for writing it. Call it when the user asks for a map of an algorithm, and again after you have written it, to have it checked. It keeps what people wrote, and changes no other file.`,
      inputSchema: {
        entry: sentence
          .optional()
          .describe(
            "Where the algorithm starts, as FILE#SYMBOL from the project's root, such as tx.go#Tx.Commit. A file or folder will do. Leave it out to keep the map's own, or to get suggestions.",
          ),
      },
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    async ({ entry }) => (await import('./map.ts')).answerMap(host, project, entry),
  );
  return server;
}
