import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Command } from 'commander';
import { AGENTS } from '../../../agents/registry.ts';
import { createServer } from '../../mcp/server.ts';
import { currentHost } from '../context.ts';
import { printError } from '../output.ts';

const HELP = `
Its tools are "blocked", by which an agent ends its turn with a question for you,
and "tried", which lists the session's attempts and the project's ledger.

Examples:
  stopdigging init --mcp                          register it with your agents
  ${AGENTS[0].mcp?.addCommand}   or by hand, under that name`;

export function define(command: Command): void {
  command.addHelpText('after', HELP).action(async () => {
    if (process.stdin.isTTY)
      printError('This server is for an agent to start. To register it, press Ctrl-C and run: stopdigging init --mcp');
    await createServer(currentHost()).connect(new StdioServerTransport());
  });
}
