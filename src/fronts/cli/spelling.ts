import { agentNamed } from '../../agents/registry.ts';
import { hostFrom } from '../../base/system/host.ts';
import { inShell, type Spelling } from '../../events/spelling.ts';

const NAMED_COMMAND = /(?<=: |same )stopdigging [a-z]+(?: --session \S+| --[a-z-]+)*/g;

let spelling = inShell;

/** From now on our commands are named as this agent's user types them. Its plugin asks for that with `--inside`. */
export async function speakInside(agentName: string): Promise<void> {
  const agent = await agentNamed(agentName)?.live?.();
  spelling = agent?.spelling?.(hostFrom(process.env, process.cwd())) ?? inShell;
}

export const spell: Spelling = (command) => spelling(command);

/** An error's advice on what to run next. It quotes no user text, so its commands can be respelled. */
export const spellNextStep = (next: string): string => next.replace(NAMED_COMMAND, spell);
