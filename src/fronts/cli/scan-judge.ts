import { basename } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { count } from '../../base/text/plain.ts';
import { userSettingsPath } from '../../store/settings/load.ts';
import type { Usage } from '../../watch/judge/log.ts';
import type { SavedReport } from '../../watch/scan/audit.ts';
import { findSessions } from '../../watch/scan/find.ts';
import { type OpenedSession, readSessions } from '../../watch/scan/read.ts';
import { worstReportsFirst } from '../../watch/scan/totals.ts';
import { judgeOrOffer } from './judge-once.ts';
import { printError } from './output.ts';
import { progressBar } from './progress.ts';
import type { ScanExtra } from './scan-extra.ts';

/** As in ordinary work. */
const QUESTIONS_PER_CALL = 0.04;

/** Each report with its session's events, read again: a scan keeps none of them. */
async function* reread(host: Host, reports: SavedReport[]): AsyncGenerator<[SavedReport, OpenedSession]> {
  for (const file of new Set(reports.flatMap((report) => report.file ?? []))) {
    for (const source of findSessions(host, { paths: [file] }).sources) {
      for await (const session of readSessions(source)) {
        const report = reports.find((known) => known.file === session.file && known.session === session.session);
        if (report) yield [report, session];
      }
    }
  }
}

export const scanJudge: ScanExtra<{ judge?: boolean }> = {
  define(command) {
    command.option('--judge', 'also ask the judge model; sends it excerpts of each session');
  },

  async run(scan, flags, where) {
    if (!flags.judge) return;
    const { host } = where;
    const calls = scan.reports.reduce((sum, { toolCalls }) => sum + toolCalls, 0);
    const questions = Math.max(scan.reports.length, Math.round(calls * QUESTIONS_PER_CALL));
    const sent = `prompts and excerpts of ${count(scan.reports.length, 'session')}, in about ${count(questions, 'question')} of up to 6,000 tokens`;
    const settings = { ...where.settings, judge: await judgeOrOffer(where, sent) };
    if (!settings.judge)
      throw new UserError(
        '--judge needs a judge, and none is set.',
        `Run: stopdigging init --judge PROVIDER, or set "judge" in ${userSettingsPath(host)}`,
      );
    const [{ SavedJudge }, { describeJudge }] = await Promise.all([
      import('../../watch/judge/saved.ts'),
      import('../../watch/judge/endpoint.ts'),
    ]);
    const judge = new SavedJudge(host, settings, settings.judge);
    const total: Usage = { calls: 0, failed: 0, tokens: 0 };
    const bar = progressBar('Judging');
    let done = 0;
    try {
      for await (const [report, session] of reread(host, scan.reports)) {
        bar.update(done++, scan.reports.length, basename(session.file));
        const { findings, usage } = await judge.review(session, report.inherited?.steps);
        Object.assign(report, {
          judge: usage,
          findings: [...report.findings, ...findings].sort((a, b) => (a.step ?? 0) - (b.step ?? 0)),
        });
        for (const key of ['calls', 'failed', 'tokens'] as const) total[key] += usage[key];
        if (judge.gaveUp) break;
      }
    } finally {
      bar.clear();
    }
    scan.reports = worstReportsFirst(scan.reports);
    const who = describeJudge(settings.judge, host.env);
    printError(
      `The judge, ${who}: ${count(total.calls, 'call')} and ${count(total.tokens, 'token')} on ${count(done, 'session')}.`,
    );
    if (!total.failed) return;
    const left = judge.gaveUp ? ' It was not asked again after three in a row.' : '';
    printError(
      `${count(total.failed, 'call')} gave no verdict; the last: ${judge.problem}.${left} To test it, run: stopdigging doctor`,
    );
  },
};
