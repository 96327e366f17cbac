import { oneLine } from '../../../base/text/plain.ts';
import { keepRecent } from '../../facts/runs.ts';
import type { ResultMoment, Sighting } from '../detector.ts';

const COPIES = 5;
const MAX_SCRIPTS = 16;

const SCRIPT = /([\w-]{1,80})\.(?:py|[cm]?[jt]s|sh|rb|pl|R)$/;
/** Words that mark a file as one more go at the same job. */
const ANOTHER_GO = /^(?:v\d|final|fixed|correct(?:ed)?|working|improved|better|robust|proper|simpler?|new|ultimate)$/;
/** Throwaway checks are written by the dozen in healthy work. */
const ONLY_LOOKS = /^(?:tests?|spec|debug|check|verify|validate|repro\w*|analy[sz]e|inspect|demo|example)$/;

/** A script that the agent wrote whole under a name such as `solver_v2.py` or `final_solver.py`. */
export type Rewrite = { name: string; subject: string[]; step: number; hasRun?: boolean };

function noteWrite(rewrites: Rewrite[], path: string, step: number): void {
  const [name, stem] = SCRIPT.exec(path.slice(-100)) ?? [];
  const words = stem?.toLowerCase().split(/[_-]/) ?? [];
  const subject = words.filter((word) => !ANOTHER_GO.test(word));
  const isCopy = subject.length < words.length && !words.some((word) => ONLY_LOOKS.test(word));
  if (name && isCopy && !rewrites.some((known) => known.name === name))
    keepRecent(rewrites, { name, subject, step }, MAX_SCRIPTS);
}

/** Finds one script written again and again under new names. Each copy exits 0, so only the names show the loop. */
export function watchRewrites(rewrites: Rewrite[], { call, event, step }: ResultMoment): Sighting[] {
  if (call.tool.kind === 'edit' && event.status === 'ok')
    for (const edit of call.tool.edits) if (edit.op === 'write') noteWrite(rewrites, edit.path, step);
  const { shell } = call;
  const words = shell && shell.effect !== 'reads' && rewrites.length ? shell.core.split(/[\s/;]/) : [];
  const latest = rewrites.find(({ name, hasRun }) => !hasRun && words.includes(name));
  if (!latest) return [];
  latest.hasRun = true;
  const copies = rewrites.filter(({ subject, hasRun }) => hasRun && subject.at(-1) === latest.subject.at(-1));
  const [first] = copies;
  if (!first || copies.length < COPIES) return [];
  return [
    {
      key: `rewrites ${latest.subject.at(-1)}`,
      severity: 'warn',
      variant: 'rewrites',
      target: first.name,
      onset: first.step,
      message: `The same script has been written afresh and run under ${copies.length} new names since step ${first.step}, the latest ${oneLine(latest.name, 60)}.`,
      evidence: copies.map(({ name, step: at }) => `Step ${at}: wrote ${name}`),
    },
  ];
}
