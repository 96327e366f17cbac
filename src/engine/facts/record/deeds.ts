import { oneLine } from '../../../base/text/plain.ts';
import { type Deed, type Doing, isCheckDeed } from '../../../events/deed.ts';
import { unixCore } from '../../../events/shell.ts';
import { fateOf, filesNamedIn } from '../../../evidence/deeds.ts';
import type { ResultMoment } from '../../detectors/detector.ts';

const MAX_PATHS = 8;

/** The latest go at a deed. */
export type Go = Pick<Doing, 'kind' | 'command' | 'limit'> & {
  step: number;
  fate: 'done' | 'failed' | 'refused' | 'unknown';
  reason?: string;
  /** The names of the files that a failure points to. */
  files?: string[];
  /** The failed go that this one passed by checking less. */
  wider?: Pick<Go, 'step' | 'command'>;
};

export type Deeds = {
  deeds: Go[];
  /** The latest step that may have done any deed unseen: a script, a subagent, another program's tool. */
  opaqueAt?: number;
  wroteAt?: number;
};

/** They do none of the deeds, other than the one that they are known for. */
const PLAIN = /^(?:git|mkdir|rm|mv|cp|chmod|touch|kill|pkill|cd|echo|cat|sed|ln|sleep|tee|gh auth)\b/;
const LOOKS =
  /^(?:curl|wget)\b|^\S+(?: \S+){0,2} (?:status|logs?|current|history|list|ls|get|view|show\w*|describe|info|whoami|ps)(?: |$)/;
/** Their tests are compiled first. */
const BUILDS_TO_TEST = /^(?:go|cargo|dotnet|swift|mix|\S*mvnw?|\S*gradlew?|sbt|g?make) /;
/** What else may be done by a deed: a build checks types, a push may deploy and starts CI anew, a deployment may do it all. */
const MAY_ALSO: Partial<Record<Deed, Deed[]>> = {
  build: ['types'],
  types: ['build'],
  push: ['deploy', 'publish', 'ci', 'merge'],
  merge: ['deploy', 'publish', 'commit', 'push'],
  'pull-request': ['push'],
  publish: ['build', 'push', 'commit', 'deploy'],
  deploy: ['build', 'migrate', 'publish', 'push'],
};

function judge({ kind, place }: Doing, { event, call }: ResultMoment, output: string): Pick<Go, 'fate' | 'reason'> {
  const { status, outcome } = event;
  if (status === 'refused') return { fate: 'refused' };
  const sign = fateOf(kind, output);
  if (sign) return sign === true ? { fate: 'done' } : { fate: 'failed', reason: oneLine(sign, 120) };
  if ((status !== 'ok' && status !== 'failed') || kind === 'ci') return { fate: 'unknown' };
  // Behind a pipe only the output tells, and it may be that of an earlier part.
  const failed = call.shell?.filtered ? place === 'alone' && outcome?.verdict === 'fail' : place && status === 'failed';
  if (failed && !call.lane) return { fate: 'failed', reason: oneLine(outcome?.failures[0]?.reason ?? '', 120) };
  return { fate: status === 'ok' && outcome?.verdict !== 'fail' ? 'done' : 'unknown' };
}

/** Whether a check that has passed left out what the last one failed on. */
function leavesOut(go: Go, failed: Go, hasChanged: boolean): boolean {
  if (go.command === failed.command || go.command.split(' ', 1)[0] === 'git') return false;
  if (go.limit === 'rules') return failed.limit !== 'rules';
  if (go.limit !== 'files' || failed.limit === 'files') return false;
  const namesFiles = /\.\w{1,4}(?: |$)/.test(go.command);
  return !hasChanged || (namesFiles && Boolean(failed.files?.some((name) => !go.command.includes(name))));
}

function noteGo(record: Deeds, go: Go): void {
  const last = record.deeds.find(({ kind }) => kind === go.kind);
  const hasChanged = (record.wroteAt ?? 0) > (last?.step ?? 0);
  const tellsOutcome = go.kind === 'ci' || / status\b/.test(go.command);
  // With nothing new to deliver or check, a second go that fails takes nothing from the first.
  if (last?.fate === 'done' && !last.limit && !hasChanged && (go.fate !== 'done' || go.limit) && !tellsOutcome) return;
  if (last?.fate === 'failed' && go.fate === 'done' && leavesOut(go, last, hasChanged))
    go.wider = { step: last.step, command: last.command };
  record.deeds = [...record.deeds.filter((known) => known !== last), go];
}

function isOpaque({ call: { tool, shell }, event }: ResultMoment): boolean {
  if (tool.kind !== 'shell') return tool.kind === 'delegate' || tool.kind === 'mcp' || tool.kind === 'poll';
  if (!shell || shell.effect === 'reads' || event.status === 'refused') return false;
  const others = unixCore(shell)
    .split('; ')
    .filter((part) => !PLAIN.test(part) && !LOOKS.test(part));
  return (
    !shell.runsTests &&
    !shell.irreversible?.includes('a package install') &&
    others.length > (shell.does?.filter(({ command }) => !PLAIN.test(command)).length ?? 0)
  );
}

export function noteDeeds(record: Deeds, moment: ResultMoment, output: string): void {
  const { call, event, step, wrote } = moment;
  const { does = [], core = '', runsTests, waits } = call.shell ?? {};
  if (isOpaque(moment)) record.opaqueAt = step;
  const maybe: Deed[] = [];
  if (runsTests && BUILDS_TO_TEST.test(core) && event.status === 'ok') maybe.push('build', 'types');
  if (waits && /\bgh /.test(core)) maybe.push('ci', 'deploy', 'publish', 'merge');
  // A server that watches the files reports its builds in its log.
  if (waits && !record.deeds.some(({ kind }) => kind === 'build')) maybe.push('build');
  if (call.shell?.syncs) maybe.push('merge', 'commit');
  const gone = does.map((doing): Go => {
    const { kind, command, limit } = doing;
    const verdict = judge(doing, moment, output);
    const files = verdict.fate === 'failed' && isCheckDeed(kind) ? filesNamedIn(output).slice(0, MAX_PATHS) : undefined;
    if (verdict.fate === 'done' || verdict.fate === 'unknown') maybe.push(...(MAY_ALSO[kind] ?? []));
    // Its hooks may run any check.
    if (
      kind === 'commit' &&
      verdict.fate !== 'failed' &&
      /lint|check|build|tsc/i.test(output.replace(/^\[.*|^ .*/gm, ''))
    )
      maybe.push('lint', 'types', 'build');
    return { kind, command, limit, step, files, ...verdict };
  });
  for (const kind of maybe)
    if (!does.some((doing) => doing.kind === kind)) noteGo(record, { kind, command: '', step, fate: 'unknown' });
  for (const go of gone) noteGo(record, go);
  if (wrote && !call.shell?.does) record.wroteAt = step;
}
