// What the extension says to the person, and asks of them.
import type { Context } from './extension-api.ts';

/** The first is what Enter chooses, which may have been meant for the editor. */
const [DO_NOT_RUN, RUN] = ['Do not run it', 'Run it'];

export function tellUser({ hasUI, ui }: Context, message: string | undefined): void {
  if (!message) return;
  if (hasUI) ui.notify(message, 'warning');
  else process.stderr.write(`${message}\n`);
}

/** Puts one question at a time. A script can make several calls at once, and pi's second dialog would hide the first. */
export class Questions {
  private latest: Promise<unknown> = Promise.resolve();

  /** Waits as long as the person takes. Anything but a yes is a no. */
  mayRun({ ui, signal }: Context, question: string): Promise<boolean> {
    const answer = this.latest
      .then(() => ui.select(question, [DO_NOT_RUN, RUN], { signal }))
      .then(
        (choice) => choice === RUN,
        () => false,
      );
    this.latest = answer;
    return answer;
  }
}
