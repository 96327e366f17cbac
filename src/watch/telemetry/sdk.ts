import { DiagLogLevel, diag, ROOT_CONTEXT, SpanKind, SpanStatusCode, TraceFlags, trace } from '@opentelemetry/api';
import { SeverityNumber } from '@opentelemetry/api-logs';
import { type ExportResult, ExportResultCode } from '@opentelemetry/core';
import { OTLPLogExporter as JsonLogExporter } from '@opentelemetry/exporter-logs-otlp-http';
import { OTLPLogExporter as ProtobufLogExporter } from '@opentelemetry/exporter-logs-otlp-proto';
import { OTLPTraceExporter as JsonTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import {
  defaultResource,
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { LoggerProvider, type ReadableLogRecord } from '@opentelemetry/sdk-logs';
import { AlwaysOnSampler, BasicTracerProvider, type ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { version } from '../../../package.json';
import { networkProblem } from '../../base/system/endpoint.ts';
import type { Env } from '../../base/system/host.ts';
import { asObject, asText, type JsonObject, parseJson } from '../../base/text/json.ts';
import { count, oneLine } from '../../base/text/plain.ts';
import type { Destination, Route, Signal } from './destination.ts';
import type { Items, LogItem, SpanItem } from './trace.ts';

const NAME = 'stopdigging';
/** With content, a batch of this size stays under the megabytes that receivers take. */
const BATCH_SIZE = 200;
const SEVERITIES = { note: SeverityNumber.INFO, warn: SeverityNumber.WARN, stop: SeverityNumber.ERROR };
const NOTHING_TO_FLUSH = { forceFlush: async (): Promise<void> => {}, shutdown: async (): Promise<void> => {} };

type Send = (batch: (SpanItem | LogItem)[], done: (result: ExportResult) => void) => void;

/** The SDK reads its variables from the process as it is set up, and cannot be given others. */
function withEnvironment<Result>(env: Env, setUp: () => Result): Result {
  // biome-ignore-start lint/style/noProcessEnv: no variable is read here, they are only swapped
  const own = process.env;
  process.env = env;
  try {
    return setUp();
  } finally {
    process.env = own;
  }
  // biome-ignore-end lint/style/noProcessEnv: see above
}

const contextOf = (traceId: string, spanId?: string): typeof ROOT_CONTEXT =>
  spanId ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: TraceFlags.SAMPLED }) : ROOT_CONTEXT;

const defined = ({ attributes }: SpanItem | LogItem): SpanItem['attributes'] =>
  Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));

function spanSender({ url, json }: Route, resource: Resource): Send {
  const exporter = new (json ? JsonTraceExporter : ProtobufTraceExporter)({ url: url.href });
  const ended: ReadableSpan[] = [];
  let current: SpanItem;
  const tracer = new BasicTracerProvider({
    resource,
    sampler: new AlwaysOnSampler(),
    idGenerator: { generateTraceId: () => current.traceId, generateSpanId: () => current.key },
    spanProcessors: [{ ...NOTHING_TO_FLUSH, onStart() {}, onEnd: (span) => void ended.push(span) }],
  }).getTracer(NAME, version);
  return (batch, done) => {
    for (current of batch as SpanItem[]) {
      const options = { kind: SpanKind.INTERNAL, startTime: new Date(current.at), attributes: defined(current) };
      const span = tracer.startSpan(current.name, options, contextOf(current.traceId, current.parent));
      if (current.attributes['error.type']) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end(new Date(current.end));
    }
    exporter.export(ended.splice(0), done);
  };
}

function logSender({ url, json }: Route, resource: Resource): Send {
  const exporter = new (json ? JsonLogExporter : ProtobufLogExporter)({ url: url.href });
  const emitted: ReadableLogRecord[] = [];
  const logger = new LoggerProvider({
    resource,
    processors: [{ ...NOTHING_TO_FLUSH, onEmit: (record) => void emitted.push(record) }],
  }).getLogger(NAME, version);
  return (batch, done) => {
    for (const item of batch as LogItem[]) {
      logger.emit({
        eventName: item.name,
        timestamp: new Date(item.at),
        severityNumber: SEVERITIES[item.severity],
        severityText: SeverityNumber[SEVERITIES[item.severity]],
        body: item.body,
        attributes: defined(item),
        context: contextOf(item.traceId, item.spanId),
      });
    }
    exporter.export(emitted.splice(0), done);
  };
}

function problemOf({ signal, url, isDefault }: Route, error: unknown): string {
  const { code: status, message = '' } = (error ?? {}) as { code?: unknown; message?: string };
  const busy = message.includes('retryable status') ? 'answered that it is busy or unavailable' : undefined;
  const what = typeof status === 'number' ? `answered HTTP ${status}` : (busy ?? networkProblem(error));
  const hints = [
    isDefault && 'That is the default, as no endpoint is set.',
    url.port === '4317' && 'Port 4317 is usually gRPC, and 4318 HTTP.',
    status === 404 && `If it takes no ${signal}, set OTEL_${signal.toUpperCase()}_EXPORTER to none.`,
  ];
  return [`The OTLP endpoint for ${signal} at ${url.host} ${what}.`, ...hints.filter(Boolean)].join(' ');
}

/** An exporter reports a partial success as a success, and logs the receiver's answer just before it does. */
let partialSuccess: JsonObject = {};
const ignore = (): void => {};
diag.setLogger(
  {
    ...{ error: ignore, info: ignore, debug: ignore, verbose: ignore },
    warn(message, answer) {
      if (message.includes('Partial Success')) partialSuccess = asObject(parseJson(asText(answer)));
    },
  },
  DiagLogLevel.WARN,
);

/** Sends through the SDK's exporters, and not its batch processors, which do not say what arrived. */
export class Exporter {
  /** Why a signal's endpoint failed. It is not tried again by this exporter. */
  readonly problems = new Map<Signal, string>();
  private readonly rejected = new Map<Route, { records: number; reason: string }>();
  private readonly senders: { route: Route; send: Send }[];

  constructor({ env, routes }: Destination) {
    this.senders = withEnvironment(env, () => {
      const resource = defaultResource()
        .merge(resourceFromAttributes({ 'service.name': NAME, 'service.version': version }))
        .merge(detectResources({ detectors: [envDetector] }));
      return routes.map((route) => ({
        route,
        send: (route.signal === 'traces' ? spanSender : logSender)(route, resource),
      }));
    });
  }

  get isDead(): boolean {
    return this.problems.size === this.senders.length;
  }

  /** What receivers took and then dropped. The protocol forbids sending it again. */
  get rejections(): string[] {
    return [...this.rejected].map(
      ([{ signal, url }, { records, reason }]) =>
        `The OTLP endpoint at ${url.host} rejected ${count(records, signal === 'traces' ? 'span' : 'event')}${reason && `: ${reason}`}`,
    );
  }

  private noteRejected(route: Route): void {
    const { rejectedSpans, rejectedLogRecords, errorMessage } = partialSuccess;
    partialSuccess = {};
    const records = Number(rejectedSpans ?? rejectedLogRecords);
    const reason = oneLine(asText(errorMessage), 300);
    if (records > 0) this.rejected.set(route, { records: records + (this.rejected.get(route)?.records ?? 0), reason });
  }

  /** Tells `onSent` of each batch that arrived, and returns whether all did. */
  async send(items: Items, onSent: (keys: string[], signal: Signal) => void): Promise<boolean> {
    const arrived = await Promise.all(
      this.senders.map(async ({ route, send }) => {
        const all = items[route.signal];
        for (let start = 0; start < all.length; start += BATCH_SIZE) {
          const batch = all.slice(start, start + BATCH_SIZE);
          if (!(await this.sendBatch(route, send, batch))) return false;
          onSent(
            batch.map(({ key }) => key),
            route.signal,
          );
        }
        return true;
      }),
    );
    return arrived.every(Boolean);
  }

  /** Tries each endpoint with a request that holds nothing. */
  async probe(): Promise<void> {
    await Promise.all(this.senders.map(({ route, send }) => this.sendBatch(route, send, [])));
  }

  private async sendBatch(route: Route, send: Send, batch: Parameters<Send>[0]): Promise<boolean> {
    if (this.problems.has(route.signal)) return false;
    const { code, error } = await new Promise<ExportResult>((done) =>
      send(batch, (result) => {
        this.noteRejected(route);
        done(result);
      }),
    );
    if (code !== ExportResultCode.SUCCESS) this.problems.set(route.signal, problemOf(route, error));
    return code === ExportResultCode.SUCCESS;
  }
}
