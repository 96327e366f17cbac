import { UserError } from '../../base/system/errors.ts';
import { JudgeError } from './providers/provider.ts';

/** Each provider has its own words for a model that it does not have, or will not let this user have. */
const REFUSAL =
  /\bmodel\b.{0,120}\b(?:not (?:be )?(?:found|exist|supported|available)|doesn't exist|no longer|retired|decommissioned|deprecated)|\b(?:unknown|invalid|unsupported|no such|access to(?: the)?) model\b|model_not_found|\b404\b.{0,120}\bmodel\b/i;

/** Asking again will not help: the setting has to change. */
export class RefusedModel extends JudgeError {}

/** The error for a call that failed for this cause, where the cause is the model's name. */
export function refusalOf(cause: string, model: string | undefined): RefusedModel | undefined {
  const named = model ? `the model "${model}"` : 'its default model';
  if (REFUSAL.test(cause)) return new RefusedModel(`${named} was refused (${cause})`);
  return model && cause.startsWith('the server answered 404')
    ? new RefusedModel(`${named} was refused, or the "url" is wrong (${cause})`)
    : undefined;
}

/** For a command whose work would otherwise pass for done. */
export function failIfRefused(error: JudgeError): void {
  if (error instanceof RefusedModel)
    throw new UserError(
      `The judge could not be asked: ${error.message}.`,
      'Name another as "model", or "planModel" for plans, under "judge" in your settings. Then run: stopdigging doctor',
    );
}
