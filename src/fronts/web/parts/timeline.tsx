import type { ComponentChildren, JSX } from 'preact';
import type { Finding } from '../../../events/finding.ts';
import type { Overview, Point } from '../model.ts';
import { isShown, onsetOf, stepOf, toneOf } from './findings.ts';
import { compact, detectorTitle, netLines } from './words.ts';

/** Plots are drawn this wide and high, and stretched to fit, so that they need no measuring and no script. */
const [WIDTH, HEIGHT] = [1000, 100];

type Props = {
  session: Overview;
  step?: number;
  hovered?: number;
  onStep?(step: number): void;
  onHover?(step?: number): void;
};

function ticksFor(steps: number): number[] {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(1, steps / 6)));
  const stride = [1, 2, 5, 10].map((factor) => factor * magnitude).find((size) => steps / size <= 7) ?? steps;
  const ticks = Array.from({ length: Math.floor(steps / stride) }, (_, index) => (index + 1) * stride);
  return [...new Set([1, ...ticks.filter((tick) => tick < steps * 0.97 || steps < 30)])];
}

const valueAt = (points: Point[], step: number): number => points.findLast(([at]) => at <= step)?.[1] ?? 0;

/** Findings, test runs, code size and tokens over one axis of steps. */
export function Timeline({ session, step: selected, hovered, onStep, onHover }: Props): JSX.Element {
  const cursor = hovered ?? selected;
  const { findings, grid, size, usage, prompts } = session;
  const steps = Math.max(1, session.steps);
  const x = (step: number): number => Math.round(((step - 0.5) / steps) * WIDTH * 10) / 10;
  const percent = (step: number): string => `${x(step) / 10}%`;
  const strokes = (at: number[]): string => [...new Set(at.map((step) => `M${Math.round(x(step))} 25V75`))].join('');
  const stepUnder = (event: MouseEvent): number => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    return Math.min(steps, Math.max(1, Math.ceil(((event.clientX - left) / width) * steps)));
  };

  const lane = (name: string, kind: string, about: string, drawing: ComponentChildren, value?: string): JSX.Element => (
    <div class={`lane ${kind}`}>
      <span class="name">{name}</span>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: a short cut; the list of steps is the keyboard's way */}
      <svg
        role="img"
        aria-label={about}
        onClick={onStep && ((event) => onStep(stepUnder(event)))}
        onMouseMove={onHover && ((event) => onHover(stepUnder(event)))}
        onMouseLeave={onHover && (() => onHover())}
      >
        {drawing}
        {cursor && <line class="cursor" x1={percent(cursor)} x2={percent(cursor)} y1="0" y2="100%" />}
      </svg>
      <span class="value">{value}</span>
    </div>
  );
  const stretched = (...paths: [name: string, path: string][]): JSX.Element => (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
      {paths.map(([name, path]) => path && <path class={name} d={path} />)}
    </svg>
  );
  const area = (points: Point[]): JSX.Element => {
    const values = points.map(([, value]) => value);
    const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
    const y = (value: number): number => Math.round(92 - ((value - low) / (high - low)) * 76);
    const line = `M0 ${y(0)}${points.map(([step, value]) => `H${x(step)}V${y(value)}`).join('')}H${WIDTH}`;
    return stretched(['fill', `${line}V${y(0)}Z`], ['line', line]);
  };
  const band = (finding: Finding): JSX.Element => {
    const [from, to] = [onsetOf(finding), stepOf(finding)];
    return (
      <g class={toneOf(finding)}>
        <title>{finding.message}</title>
        <rect x={percent(from)} width={`${(x(to) - x(from)) / 10}%`} y="7" height="10" rx="3" />
        <circle cx={percent(from)} cy="12" r="5" />
      </g>
    );
  };

  const alarms = findings.filter(isShown);
  const runSteps = (passed: boolean): number[] =>
    grid.runs.filter(({ outcome }) => (outcome === 'p') === passed).map(({ step }) => step);
  const [passes, failures] = [runSteps(true), runSteps(false)];
  const [lines, tokens] = [netLines(valueAt(size, hovered ?? steps)), compact(valueAt(usage, hovered ?? steps))];
  return (
    <div class="timeline">
      {[...new Set(alarms.map(({ detector }) => detector))].map((name) => {
        const own = alarms.filter(({ detector }) => detector === name);
        return lane(detectorTitle(name), 'bands', `${name} from step ${own.map(onsetOf).join(', ')}`, own.map(band));
      })}
      {prompts.length > 1 &&
        lane(
          'Prompts',
          'marks',
          `${prompts.length} prompts`,
          stretched(['asked', strokes(prompts)]),
          `${prompts.length}`,
        )}
      {grid.runs.length > 0 &&
        lane(
          'Test runs',
          'marks',
          `${passes.length} test runs passed and ${failures.length} failed`,
          stretched(['passed', strokes(passes)], ['failed', strokes(failures)]),
          `${failures.length}/${grid.runs.length} failed`,
        )}
      {size.length > 0 && lane('Code size', 'area size', `Code size: ${lines}`, area(size), lines)}
      {usage.length > 0 && lane('Tokens', 'area usage', `Tokens used: ${tokens}`, area(usage), tokens)}
      <div class="lane axis" aria-hidden="true">
        <span class="name">Step</span>
        <svg aria-hidden="true">
          {ticksFor(steps).map((step) => (
            <text x={percent(step)} y="15">
              {step}
            </text>
          ))}
        </svg>
        <span class="value">{hovered ? `at step ${hovered}` : 'in all'}</span>
      </div>
    </div>
  );
}
