import type { Language } from '../../evidence/languages/names.ts';

export type CauseKind = 'randomness' | 'clock' | 'ordering' | 'shared-state' | 'concurrency' | 'network';

export const CAUSE_LABELS: Record<CauseKind, string> = {
  randomness: 'unseeded randomness',
  clock: 'the real clock',
  ordering: 'unspecified order',
  'shared-state': 'shared state',
  concurrency: 'concurrency',
  network: 'the network',
};

/** Patterns see one line at a time, without comments and without the insides of strings. */
export type Hazard = {
  kind: CauseKind;
  pattern: RegExp;
  /** Counts only if this is somewhere in the code that the test reaches. */
  given?: RegExp;
  /** Already tamed, if this is somewhere in the code that the test reaches. */
  unless?: RegExp;
  /** Harmless, if this is in the same definition. */
  unlessBeside?: RegExp;
  remedy: string;
};

const FAKE_TIMERS = /useFakeTimers|timers\.enable|setSystemTime|MockDate/;

const JAVASCRIPT: Hazard[] = [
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

const PYTHON: Hazard[] = [
  {
    kind: 'randomness',
    pattern: /(?<![\w.])random\.(?!seed|Random|SystemRandom|[gs]etstate)\w+\(/,
    unless: /(?<![\w.])random\.seed\(\s*[^\s)]/,
    remedy: 'Pass in random.Random(1234), or call random.seed(1234) at the start of the test.',
  },
  {
    kind: 'randomness',
    pattern: /\b(?:np|numpy)\.random\.(?!seed|default_rng|RandomState|Generator)\w+\(|\btorch\.rand\w*\(/,
    unless: /\b(?:np|numpy)\.random\.seed\(\s*[^\s)]|manual_seed\(/,
    remedy: 'Pass in numpy.random.default_rng(1234); for PyTorch, call torch.manual_seed(1234).',
  },
  {
    kind: 'randomness',
    pattern:
      /\b(?:Random|default_rng|RandomState|seed)\((?:None)?\)|\bSystemRandom\(|\buuid[14]\(|\burandom\(|\bsecrets\.\w+\(/,
    remedy: 'Pass in a generator with a fixed seed, such as random.Random(1234).',
  },
  {
    kind: 'clock',
    pattern:
      /\btime\.(?:time|monotonic|perf_counter)(?:_ns)?\(|\b(?:datetime|date|timezone)\.(?:now|utcnow|today)\(|\bsleep\(/,
    unless: /freeze_time|time_machine/,
    remedy: 'Pass the time in or freeze it (time-machine, freezegun); wait for a condition instead of sleeping.',
  },
  {
    kind: 'ordering',
    pattern:
      /(?:\b(?:list|tuple|iter|join|enumerate)\(|\bfor [\w, ]{1,60} in )(?:(?:frozen)?set\(|\{[^:{}]{1,200}\})|\bos\.(?:listdir|scandir|walk)\(|\.(?:r?glob|iterdir)\(|(?<![\w.])hash\(/,
    unlessBeside: /\bsorted\(|\.sort\(/,
    remedy: 'Wrap it in sorted(). The order of a set of strings changes with each process, as does hash().',
  },
  {
    kind: 'ordering',
    pattern: /(?:=|\breturn) *(?:(?:frozen)?set\(|\{[^:{}]{1,200}\})/,
    given: /\b(?:list|tuple|iter|join)\(|\.pop\(\)|\bfor /,
    unlessBeside: /\bsorted\(|\.sort\(/,
    remedy: 'Wrap the set in sorted() wherever it is iterated, or keep order with dict.fromkeys().',
  },
  {
    kind: 'shared-state',
    pattern: /^\s*global \w|\bos\.environ\[[^\]]{0,100}\]\s*=[^=]|\bos\.chdir\(|\bgettempdir\(/,
    remedy: 'Use the monkeypatch and tmp_path fixtures, which give each test its own state.',
  },
  {
    kind: 'concurrency',
    pattern: /\b(?:Thread|ThreadPoolExecutor|ProcessPoolExecutor|as_completed|imap_unordered|create_task)\(/,
    remedy: 'Join every task before asserting, lock what they share, and take results in the order submitted.',
  },
  {
    kind: 'network',
    pattern:
      /\b(?:requests|httpx)\.(?:get|post|put|delete|request|Session|Client)\(|\burlopen\(|\bsocket\.(?:socket|create_connection)\(/,
    unless: /\bresponses\.|\brespx\b|requests_mock/,
    remedy: 'Pass in a fake client, or serve the answer from a local server on port 0.',
  },
];

const GO: Hazard[] = [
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

const RUST: Hazard[] = [
  {
    kind: 'randomness',
    pattern:
      /\b(?:thread_rng|from_entropy|from_os_rng|new_v4|RandomState::new)\(|\brand::(?:random\w*|rng)\b|\bOsRng\b|\bfastrand::[a-z]/,
    remedy: 'Take an `impl Rng` as an argument, and give the test StdRng::seed_from_u64(1).',
  },
  {
    kind: 'clock',
    pattern: /\b(?:SystemTime|Instant|Utc|Local)::now\(|\b(?:sleep|recv_timeout)\(/,
    unless: /start_paused|time::pause/,
    remedy: 'Pass the time in, and wait on a channel instead of sleeping.',
  },
  {
    kind: 'ordering',
    pattern: /\bHash(?:Map|Set)\b|\bread_dir\(/,
    given: /\.(?:iter|into_iter|keys|into_keys|values|into_values|drain)\(|\bfor /,
    unlessBeside: /\.sort\w*\(/,
    remedy: 'Use a BTreeMap or BTreeSet, or sort before comparing.',
  },
  {
    kind: 'shared-state',
    pattern: /\bstatic (?:mut \w|\w+: *[\w:<]{0,60}(?:Mutex|RwLock|Atomic))|\b(?:set_var|set_current_dir|temp_dir)\(/,
    remedy: 'Tests run as threads of one process: give each its own value instead of a static or a variable.',
  },
  {
    kind: 'concurrency',
    pattern: /(?:::|\.)spawn\(\s*(?:move|async|\|)|\bselect!|\.par_iter\(/,
    remedy: 'Join every handle before asserting, and take results in the order spawned.',
  },
  {
    kind: 'network',
    pattern: /\b(?:reqwest|ureq)::|\bTcpStream::connect\(/,
    remedy: 'Put the client behind a trait and pass in a fake, or bind a local server to port 0.',
  },
];

const JAVA: Hazard[] = [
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

export const HAZARDS: Record<Language, Hazard[]> = {
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
};
