import type { Host } from '../../base/system/host.ts';
import type { Moment } from '../../engine/detectors/detector.ts';
import { type Step, Timeline } from '../../engine/timeline.ts';
import type { Finding } from '../../events/finding.ts';
import { type JudgeSettings, limitsOf, type Settings } from '../../events/settings/settings.ts';
import { scrub } from '../../store/journal/scrub.ts';
import type { OpenedSession } from '../scan/read.ts';
import { Session } from '../session.ts';
import type { Usage } from './log.ts';
import { askModel } from './model.ts';
import { opinionOf } from './opinion.ts';
import { JudgeError } from './providers/provider.ts';
import { questionAbout, type Subject } from './question.ts';
import { failIfRefused } from './refusal.ts';
import { type Asked, isSpent, mayBringQuestion, type Reason, reasonToAsk } from './schedule.ts';
import { hasFailed, instructionStep, isEdit, type Words } from './story.ts';
import { readVerdict } from './verdict.ts';

const MAX_FAILURES_IN_A_ROW = 3;

/** A moment at which the judge would have been asked, with the findings as they then stood. `said` counts the agent's words so far. */
type Look = { step: number; said: number; reason: Reason; findings: Finding[] };

/** As a journal would hold it: secrets removed and every text capped. */
function scrubbed(moment: Moment): Moment {
  if (moment.type !== 'result') return { ...moment, event: scrub(moment.event) } as Moment;
  return { ...moment, call: scrub(moment.call), event: scrub(moment.event, moment.call) } as Moment;
}

/** `max` of the items, evenly spread, each from the middle of its share. */
const spread = <Item>(items: Item[], max: number): Item[] =>
  items.length <= max
    ? items
    : Array.from({ length: max }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / max)] as Item);

function withinBudget(looks: Look[], max: number): Look[] {
  const signed = spread(
    looks.filter(({ reason }) => reason !== 'routine'),
    max,
  );
  return [
    ...signed,
    ...spread(
      looks.filter(({ reason }) => reason === 'routine'),
      max - signed.length,
    ),
  ].sort((a, b) => a.step - b.step);
}

/** A new instruction closes what was found before it. */
function closeEarlier(findings: Finding[], steps: readonly Step[]): Finding[] {
  const current = instructionStep(steps);
  return findings.map((finding) => ((finding.lastStep ?? 0) < current ? { ...finding, state: 'closed' } : finding));
}

/** Applies the judge to saved sessions, one at a time, at the moments when it would have been asked live. */
export class SavedJudge {
  /** Why the latest answer did not count. */
  problem?: string;
  private failuresInARow = 0;
  private readonly host: Host;
  private readonly settings: Settings;
  private readonly judge: JudgeSettings;

  constructor(host: Host, settings: Settings, judge: JudgeSettings) {
    this.host = host;
    this.settings = settings;
    this.judge = judge;
  }

  get gaveUp(): boolean {
    return this.failuresInARow >= MAX_FAILURES_IN_A_ROW;
  }

  /** The judge's own findings. Steps up to `inherited` are another session's, and are judged there. */
  async review(session: OpenedSession, inherited = 0): Promise<{ findings: Finding[]; usage: Usage }> {
    const { audit, looks, steps, words } = await this.follow(session, inherited);
    const usage = { calls: 0, failed: 0, tokens: 0 };
    const own = new Map<string, Finding>();
    for (const look of withinBudget(looks, limitsOf(this.judge).maxCalls)) {
      if (this.gaveUp || isSpent(this.judge, usage)) break;
      const sofar = steps.slice(0, look.step);
      const told = closeEarlier([...own.values()], sofar);
      const subject = {
        steps: sofar,
        words: words.slice(0, look.said),
        root: session.project,
        findings: [...look.findings, ...told],
      };
      const finding = await this.ask(subject, look, usage);
      if (!finding) continue;
      // A target of its own keeps the finding under each instruction apart.
      const target = `the instruction at step ${instructionStep(sofar)}`;
      for (const found of await audit.observe({ type: 'opinion', source: 'judge', finding: { ...finding, target } }))
        own.set(found.id, found);
    }
    const findings = audit.report({ agent: session.agent }).findings.filter(({ id }) => own.has(id));
    return { findings: closeEarlier(findings, steps), usage };
  }

  private async follow(
    session: OpenedSession,
    inherited: number,
  ): Promise<Pick<Subject, 'steps' | 'words'> & { audit: Session; looks: Look[] }> {
    const timeline = new Timeline();
    const words: Words[] = [];
    const onMoment = (seen: Moment): void => {
      const moment = scrubbed(seen);
      timeline.add(moment);
      if (moment.type === 'message' || moment.type === 'turn-end') words.push(moment);
    };
    // The scan has already told of the detectors' faults.
    const audit = new Session({
      session: session.session,
      settings: this.settings,
      root: session.project,
      saved: true,
      onMoment,
      onFault() {},
    });
    const { engine } = audit;
    const looks: Look[] = [];
    const asked = (): Asked => looks.at(-1) ?? { step: inherited, reason: 'claim' };
    const look = (reason: Reason): void => {
      const findings = engine.findings.slice(-20).map((finding) => ({ ...finding }));
      looks.push({ step: engine.state.steps, said: words.length, reason, findings });
    };
    for (const event of session.events) {
      await audit.observe(event);
      const reason = mayBringQuestion(event) && reasonToAsk(engine.state, this.judge, asked());
      if (reason) look(reason);
    }
    // Sessions are often abandoned in the middle of their trouble.
    const isSparing = looks.length > 0 && !this.judge.everySteps;
    const unseen = timeline.steps.slice(asked().step);
    if (unseen.some((step) => (isSparing ? isEdit(step) || hasFailed(step) : step.call))) look('routine');
    return { audit, looks, steps: timeline.steps, words };
  }

  private async ask(subject: Subject, { step, reason }: Look, usage: Usage): Promise<Omit<Finding, 'id'> | undefined> {
    usage.calls++;
    try {
      const { text, tokens } = await askModel(this.host, this.judge, questionAbout(subject, reason));
      usage.tokens += tokens;
      const { alarm, problem } = readVerdict(text, step);
      if (problem) throw new JudgeError(problem);
      this.failuresInARow = 0;
      return alarm && opinionOf(alarm, { step, reason }, subject);
    } catch (error) {
      if (!(error instanceof JudgeError)) throw error;
      failIfRefused(error);
      usage.failed++;
      this.failuresInARow++;
      this.problem = error.message;
      return undefined;
    }
  }
}
