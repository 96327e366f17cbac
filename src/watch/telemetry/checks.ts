import type { Check } from '../../agents/install/installer.ts';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { count } from '../../base/text/plain.ts';
import { isLive, type Settings, type TelemetrySettings } from '../../events/settings/settings.ts';
import { enrolledJournals, readCursor } from './cursor.ts';
import { destinationOf, hostsOf } from './destination.ts';

const PROBE_TIMEOUT_MS = '4000';

/** For `doctor`; empty where telemetry is not set. It sends each endpoint a request with nothing in it. */
export async function telemetryChecks(host: Host, project: Project, { telemetry }: Settings): Promise<Check[]> {
  if (!telemetry) return [];
  try {
    return [...(await checkEndpoint(host, telemetry)), ...(isLive(telemetry) ? checkBacklog(project) : [])];
  } catch (error) {
    if (error instanceof UserError) return [{ level: 'fail', text: error.message, next: error.next }];
    throw error;
  }
}

async function checkEndpoint(host: Host, telemetry: TelemetrySettings): Promise<Check[]> {
  const destination = destinationOf(telemetry, host.env);
  if (destination.off) return [{ level: 'warn', text: `Nothing is exported, as ${destination.off}.` }];
  const { Exporter } = await import('./sdk.ts');
  const env = { OTEL_EXPORTER_OTLP_TIMEOUT: PROBE_TIMEOUT_MS, ...destination.env };
  const exporter = new Exporter({ ...destination, env });
  await exporter.probe();
  const next = 'Start the collector or correct "telemetry.endpoint", then run: stopdigging doctor';
  if (exporter.problems.size) return [...exporter.problems.values()].map((text) => ({ level: 'fail', text, next }));

  const signals = destination.routes.map(({ signal }) => signal).join(' and ');
  const content = telemetry.content ? 'with prompts, commands and code' : 'without prompts, commands or code';
  const when = isLive(telemetry) ? '' : ', from scan --otlp only';
  const checks: Check[] = [{ level: 'ok', text: `${hostsOf(destination)} takes ${signals}, ${content}${when}.` }];
  const inheritsEndpoint = Object.keys(destination.env).some(
    (name) => name.endsWith('_ENDPOINT') && !telemetry.env?.[name],
  );
  if (isLive(telemetry) && !telemetry.endpoint && inheritsEndpoint) {
    checks.push({
      level: 'warn',
      text: 'The endpoint comes from this shell, and an agent may keep OTEL_* variables from its hooks.',
      next: 'Set "telemetry.endpoint".',
    });
  }
  return checks;
}

function checkBacklog(project: Project): Check[] {
  const behind = enrolledJournals(project).filter(({ path }) => {
    const { failed, bytes } = readCursor(path);
    return failed || bytes === 0;
  }).length;
  if (behind === 0) return [];
  const text = `${count(behind, 'session is', 'sessions are')} not wholly exported. Nothing is lost.`;
  return [{ level: 'warn', text, next: 'The rest is sent when a turn next ends in this project.' }];
}
