import { basename } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { count } from '../../base/text/plain.ts';
import { reread } from '../../watch/scan/reread.ts';
import { destinationOf, hostsOf } from '../../watch/telemetry/destination.ts';
import { printError } from './output.ts';
import { progressBar } from './progress.ts';
import type { ScanExtra } from './scan-extra.ts';

export const scanOtlp: ScanExtra<{ otlp?: boolean }> = {
  define(command) {
    command.option(
      '--otlp',
      'also send the sessions as traces to OTEL_EXPORTER_OTLP_ENDPOINT, or the one in your settings',
    );
  },

  async run({ reports }, flags, { host, settings }) {
    if (!flags.otlp) return;
    const destination = destinationOf(settings.telemetry, host.env);
    if (destination.off) return printError(`Nothing was exported, as ${destination.off}.`);
    const [{ Exporter }, { savedItems, withoutRepeats }] = await Promise.all([
      import('../../watch/telemetry/sdk.ts'),
      import('../../watch/telemetry/saved.ts'),
    ]);
    const exporter = new Exporter(destination);
    const sent = { sessions: 0, traces: 0, logs: 0 };
    const unsent = withoutRepeats(reports);
    const bar = progressBar('Exporting');
    try {
      for await (const [report, session] of reread(host, reports)) {
        bar.update(sent.sessions, reports.length, basename(session.file));
        const items = unsent(report, await savedItems(report, session, settings));
        const arrived = await exporter.send(items, (keys, signal) => {
          sent[signal] += keys.length;
        });
        if (!arrived) {
          throw new UserError(
            `${[...exporter.problems.values()].join('\n')}\nExported ${sent.sessions} of ${count(reports.length, 'session')}.`,
            'Start the collector, or correct "telemetry.endpoint" or OTEL_EXPORTER_OTLP_ENDPOINT. Then run this again.',
          );
        }
        sent.sessions++;
      }
    } finally {
      bar.clear();
    }
    const parts = `${count(sent.traces, 'span')} and ${count(sent.logs, 'finding')}`;
    if (exporter.rejections.length)
      throw new UserError(
        `${parts} were sent, but not all were kept.\n${exporter.rejections.join('\n')}`,
        "See the receiver's limits. Some refuse old spans: for recent sessions alone, add --since.",
      );
    const content = settings.telemetry?.content ? 'with' : 'without';
    printError(
      `Exported ${count(sent.sessions, 'session')} to ${hostsOf(destination)}: ${parts}, ${content} prompts and code.`,
    );
  },
};
