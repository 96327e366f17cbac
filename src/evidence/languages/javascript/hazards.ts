import type { Hazard } from '../../code/hazard.ts';

const FAKE_TIMERS = /useFakeTimers|timers\.enable|setSystemTime|MockDate/;

export const JAVASCRIPT_HAZARDS: Hazard[] = [
  {
    kind: 'randomness',
    pattern:
      /\bMath\.random\b|\b(?:randomUUID|randomBytes|randomInt|getRandomValues|uuidv4|nanoid|_\.(?:shuffle|sample|random))\(/,
    unless: /(?:spyOn|stub|mock\.method)\(\s*Math\b|Math\.random\s*=[^=]|seedrandom\(/,
    remedy: 'Pass the random function in as an argument, and give the test one with a fixed seed.',
  },
  { kind: 'randomness', pattern: /\bfaker\.\w+\./, unless: /faker\.seed\(/, remedy: 'Call faker.seed(1) first.' },
  {
    kind: 'clock',
    pattern: /\bDate\.now\b|\bnew Date\(\)|\bperformance\.now\(|\bprocess\.hrtime\b|\bset(?:Timeout|Interval)\(/,
    unless: FAKE_TIMERS,
    remedy: 'Pass the time in, or use fake timers (vi.useFakeTimers, mock.timers) and advance them yourself.',
  },
  {
    kind: 'ordering',
    pattern: /\b(?:readdir|opendir|glob)(?:Sync)?\(/,
    unlessBeside: /\.(?:sort|toSorted)\(/,
    remedy: 'Sort the listing before using it.',
  },
  {
    kind: 'shared-state',
    pattern: /\b(?:process\.env|globalThis|global)\.\w+\s*=[^=]|\bprocess\.chdir\(|\btmpdir\(\)/,
    unlessBeside: /mkdtemp/,
    remedy: 'Give each test its own value or folder (mkdtemp), and restore globals after each test.',
  },
  {
    kind: 'concurrency',
    pattern: /\bPromise\.(?:race|any)\(|\bnew Worker\(|\.(?:forEach|map)\(\s*async\b|\.concurrent\b/,
    remedy: 'Await every task, and take results by position, not in the order in which they finish.',
  },
  {
    kind: 'network',
    pattern:
      /(?<![\w.])fetch\(|\b(?:axios|https?|net|dns)\.(?:get|post|request|connect|lookup)\(|\bnew WebSocket\(|\.listen\(\s*[1-9]/,
    unless: /\bnock\(|setupServer\(|stubGlobal\(/,
    remedy: 'Pass in a fake client, or serve the answer from a local server on port 0.',
  },
];
