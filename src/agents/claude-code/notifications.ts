// The end of a command that went on in the background reaches the agent as a prompt in Claude Code's own words.
import type { ResultEvent } from '../../events/event.ts';

/** Higher codes are signals: it was ended, and did not fail. */
const MAX_OWN_EXIT_CODE = 127;

/** The results that a text tells of. Their output is in a file, which `read` gives while it is still there. */
export function endingsIn(text: string, read: (path: string) => string | undefined = () => undefined): ResultEvent[] {
  if (!text.trimStart().startsWith('<task-notification>')) return [];
  return text.split('<task-notification>').flatMap((notice): ResultEvent[] => {
    const field = (tag: string): string => new RegExp(`<${tag}>([^<]*)`).exec(notice)?.[1] ?? '';
    const [id, status, file] = [field('tool-use-id'), field('status'), field('output-file')];
    const code = /\bexit (?:code )?(\d+)\)?$/.exec(field('summary'))?.[1];
    const exitCode = code ? Number(code) : status === 'completed' ? 0 : undefined;
    if (!id || exitCode === undefined || exitCode > MAX_OWN_EXIT_CODE) return [];
    const output = file.endsWith('.output') ? read(file) : undefined;
    const ended = { status: status === 'failed' ? 'failed' : 'ok', exitCode, output: output ?? '' } as const;
    return [{ type: 'result', id, afterwards: true, ...ended, ...(output === undefined && { endLost: true }) }];
  });
}
