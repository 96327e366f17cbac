import type { Hazard } from '../../code/hazard.ts';

export const GO_HAZARDS: Hazard[] = [
  {
    kind: 'randomness',
    pattern: /\brand\.(?!New|Seed)[A-Z]\w*\(|\b(?:NewSource|Seed)\(time\.|\buuid\.New\w*\(/,
    remedy: 'Pass in rand.New(rand.NewSource(1)) instead of using the global source.',
  },
  {
    kind: 'clock',
    pattern: /\btime\.(?:Now|Since|Sleep|After|NewTimer|NewTicker)\(|\bWith(?:Timeout|Deadline)\(/,
    unless: /\bsynctest\./,
    remedy: 'Pass in a func() time.Time, or run the test under testing/synctest.',
  },
  {
    kind: 'ordering',
    pattern: /\bmaps\.(?:Keys|Values)\(|\brange map\[/,
    unlessBeside: /\bsort\.|\bslices\.Sort/,
    remedy: 'Go iterates over a map in random order: sort the keys, as with slices.Sorted(maps.Keys(m)).',
  },
  {
    kind: 'shared-state',
    pattern: /\bos\.(?:Setenv|Chdir|TempDir)\(/,
    remedy: 'Use t.Setenv, t.Chdir and t.TempDir, which are undone after each test.',
  },
  {
    kind: 'concurrency',
    pattern: /(?:^|[\s;{])go \w|\bselect \{|\bt\.Parallel\(/,
    remedy: 'Wait with a sync.WaitGroup, lock what goroutines share, and run go test -race.',
  },
  {
    kind: 'network',
    pattern: /\bhttp\.(?:Get|Post|Head|ListenAndServe)\(|\bnet\.(?:Dial|Lookup)\w*\(/,
    unless: /\bhttptest\./,
    remedy: 'Serve the answer from httptest.NewServer.',
  },
];
