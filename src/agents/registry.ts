import type { Agent } from './agent.ts';
import { aider } from './aider/index.ts';
import { claudeCode } from './claude-code/index.ts';
import { cline } from './cline/index.ts';
import { codex } from './codex/index.ts';
import { copilotCli } from './copilot-cli/index.ts';
import { geminiCli } from './gemini-cli/index.ts';
import { miniSweAgent } from './mini-swe-agent/index.ts';
import { openCode } from './opencode/index.ts';
import { openHands } from './openhands/index.ts';
import { pi } from './pi/index.ts';
import { specStory } from './specstory/index.ts';
import { sweAgent } from './swe-agent/index.ts';

/** In the order in which people are shown them. The first is the one in examples. */
export const AGENTS: readonly [Agent, ...Agent[]] = [
  claudeCode,
  codex,
  geminiCli,
  openCode,
  copilotCli,
  pi,
  cline,
  aider,
  specStory,
  openHands,
  sweAgent,
  miniSweAgent,
];

/** The files of all agents that hold our hooks or can switch them off, from the home folder or a project. */
export const HOOK_FILES: readonly string[] = AGENTS.flatMap(({ hookFiles }) => hookFiles?.usual ?? []);

export const agentNamed = (name: string): Agent | undefined => AGENTS.find((agent) => agent.name === name);

export const programOf = ({ name, program = name }: Agent): string => program;

/** The agents whose programs can be the judge. Their names are values of the setting `judge.provider`. */
export const JUDGING_AGENTS: readonly Agent[] = AGENTS.filter(({ judge }) => judge);
