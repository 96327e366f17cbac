import type { Hazard } from '../../code/hazard.ts';

export const PYTHON_HAZARDS: Hazard[] = [
  {
    kind: 'randomness',
    pattern: /(?<![\w.])random\.(?!seed|Random|SystemRandom|[gs]etstate)\w+(?:\(|\s*(?:[,)]|$))/,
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
