import type { Hazard } from '../../code/hazard.ts';

export const JAVA_HAZARDS: Hazard[] = [
  {
    kind: 'randomness',
    pattern:
      /\bnew (?:java\.util\.)?(?:Secure|Splittable)?Random\(\)|\bMath\.random\(|\bThreadLocalRandom\.|\brandomUUID\(|\bshuffle\(\w+\)/,
    remedy: 'Pass in new Random(1234).',
  },
  {
    kind: 'clock',
    pattern: /\bSystem\.(?:currentTimeMillis|nanoTime)\(|\.now\(\)|\bnew Date\(\)|\.sleep\(/,
    remedy: 'Pass in a java.time.Clock, give the test Clock.fixed, and wait on a latch instead of sleeping.',
  },
  {
    kind: 'ordering',
    pattern: /\bnew Hash(?:Map|Set)\b|\b(?:Set|Map)\.of\(|\.(?:listFiles|getDeclaredMethods|getDeclaredFields)\(/,
    given: /\.(?:iterator|stream|keySet|values|entrySet|toArray|toString|forEach)\(|\bfor \(|new ArrayList<>\(\w/,
    unlessBeside: /\.sort(?:ed)?\(/,
    remedy: 'Use a LinkedHashMap, TreeMap or TreeSet, or sort before comparing.',
  },
  {
    kind: 'shared-state',
    pattern: /\b(?:System\.setProperty|(?:Locale|TimeZone)\.setDefault)\(/,
    remedy: 'Restore the value in an @AfterEach method.',
  },
  {
    kind: 'concurrency',
    pattern: /\bnew Thread\(|\bExecutors\.|\.(?:supplyAsync|runAsync|parallelStream|parallel)\(/,
    remedy: 'Join every task before asserting, or give the test an executor that runs tasks in place.',
  },
  {
    kind: 'network',
    pattern: /\bHttpClient\.|\.open(?:Connection|Stream)\(|\bnew Socket\(/,
    remedy: 'Pass in a fake client, or serve the answer from a local server on port 0.',
  },
];
