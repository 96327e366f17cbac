// With a check and no metric the tests stay as they now are, or taking out a test would pass for a fix.
import { inlineTestsStart, keepsTestsInline } from '../../evidence/languages/names.ts';
import { testRole } from '../../evidence/tests/paths.ts';
import type { Content } from '../../store/changes/work-tree.ts';
import type { Start } from './history.ts';
import type { Repository } from './repository.ts';
import type { Step } from './steps.ts';

/** `held` lists the files whose changes are left out. */
export type Weighed = { steps: Step[]; start: Start; held: string[] };

function withTestsOf(now: Content, path: string, content: Content): Content {
  const [text = '', latest = ''] = [content, now].map((file) => file?.bytes.toString('latin1'));
  const [from, to] = [inlineTestsStart(path, latest), inlineTestsStart(path, text)];
  if (!content || from < 0) return content;
  const code = to < 0 ? text.replace(/[^\n]$/, '$&\n') : text.slice(0, to);
  return { ...content, bytes: Buffer.from(code + latest.slice(from), 'latin1') };
}

/** The history as if the tests, their settings and the check's own `files` had always been as they are. */
export function holdingTests({ steps, start }: Weighed, repository: Repository, files: ReadonlySet<string>): Weighed {
  const isHeld = ({ path }: Step): boolean => files.has(path) || testRole(path) !== undefined;
  const holding = (path: string, content: Content): Content =>
    keepsTestsInline(path) ? withTestsOf(repository.fileNow(path), path, content) : content;
  return {
    steps: steps
      .filter((step) => !isHeld(step))
      .map((step) => ({ ...step, content: () => holding(step.path, step.content()) })),
    start: { ...start, fileAtBase: (path) => holding(path, start.fileAtBase(path)) },
    held: [...new Set(steps.filter(isHeld).map(({ path }) => path))],
  };
}
