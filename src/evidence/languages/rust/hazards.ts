import type { Hazard } from '../../code/hazard.ts';

export const RUST_HAZARDS: Hazard[] = [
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
