import { UserError } from '../../base/system/errors.ts';

export const onTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** True with `--yes`. Otherwise it asks, and where nobody can be asked it refuses and names the command to run. */
export async function confirmed(question: string, yes: boolean | undefined, command: string): Promise<boolean> {
  if (yes) return true;
  if (!onTerminal())
    throw new UserError('Nothing was changed: there is no terminal to ask on.', `To go ahead, run: ${command} --yes`);
  const { confirm } = await import('@clack/prompts');
  return (await confirm({ message: question })) === true;
}
