import { httpUrl, namedVariable } from '../../base/system/endpoint.ts';
import { UserError } from '../../base/system/errors.ts';
import type { Env } from '../../base/system/host.ts';
import type { TelemetrySettings } from '../../events/settings/settings.ts';

const DEFAULT_ENDPOINT = 'http://localhost:4318';
const EXPORTER_VARIABLE = /^OTEL_(?:EXPORTER_|\w+_EXPORTER$)/;

export type Signal = 'traces' | 'logs';
export type Route = { signal: Signal; url: URL; json: boolean; isDefault: boolean };

export type Destination = {
  /** The `OTEL_*` variables as the SDK should see them. */
  env: Env;
  /** Empty where the export is switched off, and `off` says by what. */
  routes: Route[];
  off?: string;
};

/** Joins the settings and the usual variables. Where the SDK would quietly use a default for a bad value, this throws. */
export function destinationOf(telemetry: TelemetrySettings = {}, environment: Env): Destination {
  const env = variablesOf(telemetry, environment);
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === 'true') return { env, routes: [], off: 'OTEL_SDK_DISABLED is true' };
  const routes = (['traces', 'logs'] as const)
    .filter((signal) => env[`OTEL_${signal.toUpperCase()}_EXPORTER`] !== 'none')
    .map((signal) => routeOf(signal, env, telemetry));
  return { env, routes, off: routes.length ? undefined : 'OTEL_TRACES_EXPORTER and OTEL_LOGS_EXPORTER are none' };
}

function variablesOf({ endpoint, headersVariable, env: own }: TelemetrySettings, environment: Env): Env {
  // The environment's headers and keys are for the environment's endpoint, and must not go to another.
  const hasOwnEndpoint = Boolean(endpoint) || Object.keys(own ?? {}).some((name) => name.endsWith('_ENDPOINT'));
  const inherited = Object.entries(environment).filter(
    ([name]) => name.startsWith('OTEL_') && !(hasOwnEndpoint && EXPORTER_VARIABLE.test(name)),
  );
  const env: Env = Object.fromEntries(
    [...inherited, ...Object.entries(own ?? {})].map(([name, value]) => [name, value?.trim() || undefined]),
  );
  if (endpoint) env.OTEL_EXPORTER_OTLP_ENDPOINT = endpoint;
  if (headersVariable) {
    env.OTEL_EXPORTER_OTLP_HEADERS = namedVariable(environment, headersVariable, 'telemetry.headersVariable');
    if (!env.OTEL_EXPORTER_OTLP_HEADERS) {
      throw new UserError(
        `${headersVariable}, which should hold the OTLP headers, is not set.`,
        'Export it where the agent is started, then run: stopdigging doctor',
      );
    }
  }
  return env;
}

function routeOf(signal: Signal, env: Env, telemetry: TelemetrySettings): Route {
  const ownName = (option: string): string => `OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_${option}`;
  const nameOf = (option: string): string => (env[ownName(option)] ? ownName(option) : `OTEL_EXPORTER_OTLP_${option}`);

  const protocol = env[nameOf('PROTOCOL')] ?? 'http/protobuf';
  if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    throw new UserError(
      `${nameOf('PROTOCOL')} is ${protocol.slice(0, 40)}, and stopdigging exports only http/protobuf and http/json.`,
      `Set "telemetry.endpoint" to the collector's HTTP port, usually 4318, then run: stopdigging doctor`,
    );
  }
  const given = env[nameOf('ENDPOINT')];
  const isWhole = Boolean(env[ownName('ENDPOINT')]);
  const url = httpUrl(
    given ?? DEFAULT_ENDPOINT,
    telemetry.endpoint && !isWhole ? '"telemetry.endpoint"' : nameOf('ENDPOINT'),
  );
  if (!isWhole) url.pathname = `${url.pathname.replace(/\/$/, '')}/v1/${signal}`;
  return { signal, url, json: protocol === 'http/json', isDefault: !given };
}

/** The hosts alone: the rest of a URL may hold a key. */
export const hostsOf = ({ routes }: Destination): string =>
  [...new Set(routes.map(({ url }) => url.host))].join(' and ');
