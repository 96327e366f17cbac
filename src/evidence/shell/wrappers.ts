import type { Command, Place, Word } from './command.ts';
import { inputOf } from './command.ts';
import type { Dialect } from './dialect.ts';
import { firstOperand, readOptions } from './options.ts';
import { windowsScript } from './windows/launchers.ts';

/** What a wrapper runs: these words, or this shell text. */
export type Inner = {
  words?: Word[];
  script?: string;
  dialect?: Dialect;
  parameters?: Word[];
  place?: Place;
  folder?: string;
};

type Wrapper = {
  /** The options that take a value. */
  valued?: string;
  /** The subcommands after which a command follows. */
  verbs?: string[];
  /** How many operands come before the command. The first names the place, if there is one. */
  skips?: number;
  place?: Place['kind'];
  /** The options that set the folder. */
  folder?: string[];
  /** The words are joined and read again by a shell. */
  joins?: boolean;
};

const CONTAINER_OPTIONS =
  '-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint ' +
  '--platform -m --memory --cpus -l --label --index --gpus --add-host -h --hostname --link --volumes-from -f --file ' +
  '--project-name --profile --project-directory --context -H --host';
const CONTAINER: Wrapper = { valued: CONTAINER_OPTIONS, verbs: ['exec', 'run'], skips: 1, place: 'container' };
const CLUSTER: Wrapper = {
  valued: '-n --namespace -c --container --context --kubeconfig',
  verbs: ['exec', 'rsh'],
  skips: 1,
  place: 'container',
};
const RUN: Wrapper = { verbs: ['run'], valued: '-e --environment -n --name -p --prefix -C --project --config -c' };
const PACKAGE: Wrapper = { valued: '-p --package --from --with --python -w --workspace' };
const PACKAGE_MANAGER: Wrapper = {
  verbs: ['exec', 'dlx', 'x'],
  valued: '-p --package -w --workspace -F --filter -C --dir --prefix --cwd',
  folder: ['-C', '--dir', '--cwd'],
};

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    sudo: { valued: '-u --user -g --group -h -p -C -D --chdir -R -T', folder: ['-D', '--chdir'] },
    doas: { valued: '-u -C' },
    env: { valued: '-u --unset -C --chdir', folder: ['-C', '--chdir'] },
    'cross-env': {},
    command: {},
    builtin: {},
    exec: { valued: '-a' },
    nohup: {},
    setsid: {},
    busybox: {},
    caffeinate: { valued: '-t -w' },
    unbuffer: {},
    time: { valued: '-f -o' },
    nice: { valued: '-n' },
    ionice: { valued: '-c -n' },
    stdbuf: { valued: '-i -o -e' },
    timeout: { valued: '-s --signal -k --kill-after', skips: 1 },
    gtimeout: { valued: '-s --signal -k --kill-after', skips: 1 },
    flock: { valued: '-w -E', skips: 1 },
    'xvfb-run': { valued: '-s -n -e' },
    sshpass: { valued: '-p -f' },
    watch: { valued: '-n --interval', joins: true },
    eval: { joins: true },
    dotenv: { valued: '-e -f -c -v' },
    npx: PACKAGE,
    pnpx: PACKAGE,
    bunx: PACKAGE,
    uvx: PACKAGE,
    npm: PACKAGE_MANAGER,
    pnpm: PACKAGE_MANAGER,
    yarn: PACKAGE_MANAGER,
    bun: PACKAGE_MANAGER,
    bundle: { verbs: ['exec'] },
    composer: { verbs: ['exec'] },
    uv: {
      verbs: ['run'],
      valued: '--with --python -p --project --directory --extra --group --package --env-file',
      folder: ['--directory'],
    },
    poetry: RUN,
    pipenv: RUN,
    pipx: RUN,
    pdm: RUN,
    rye: RUN,
    pixi: RUN,
    conda: RUN,
    mamba: RUN,
    micromamba: RUN,
    doppler: RUN,
    dotenvx: { verbs: ['run'], valued: '-f --env-file' },
    'aws-vault': { verbs: ['exec'], skips: 1 },
    direnv: { verbs: ['exec'], skips: 1 },
    railway: { verbs: ['run'], valued: '-e --environment -s --service' },
    heroku: { verbs: ['run'], valued: '-a --app -r --remote -s --size' },
    ssh: { valued: '-i -p -l -o -F -J -L -R -D -b -c -E -S -W', skips: 1, place: 'host', joins: true },
    docker: CONTAINER,
    podman: CONTAINER,
    nerdctl: CONTAINER,
    'docker-compose': CONTAINER,
    'podman-compose': CONTAINER,
    kubectl: CLUSTER,
    oc: CLUSTER,
  }),
);

const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash'];
const XARGS_OPTIONS = '-I -n -P -L -d -a -s -E -J --max-args --max-procs --delimiter -j --jobs';

/** What a command runs in its turn, if it is only a way to start another. */
export function unwrap(command: Command): Inner | undefined {
  const { name, args, words } = command;
  if (SHELLS.includes(name)) return shellScript(command);
  if (name === 'xargs' || name === 'parallel') return { words: withArgumentsFromInput(command) };
  if (name === 'su' || name === 'runuser') return scriptAfter(args, ['-c', '--command']);
  if (name === 'trap') return args.length > 1 && !args[0]?.startsWith('-') ? { script: args[0] } : undefined;
  if ((name === 'fly' || name === 'flyctl') && args[0] === 'ssh')
    return scriptAfter(args, ['-C', '--command'], readOptions(args, '-a --app').value('-a', '--app') ?? 'the Fly app');
  if (name === 'gcloud' && args[1] === 'ssh') return scriptAfter(args, ['--command'], args[2]);
  if (/^(?:python[\d.]*|py)$/.test(name)) {
    const at = args.indexOf('-m');
    return at >= 0 && at < firstOperand(args, '-W -X') ? { words: words.slice(at + 1) } : undefined;
  }
  if (/^(?:cmd|pwsh|powershell)$/i.test(name)) return windowsScript(command);
  const wrapper = WRAPPERS.get(name);
  return wrapper && !(name === 'command' && /^-[vV]/.test(args[0] ?? '')) ? peel(command, wrapper) : undefined;
}

function peel(command: Command, { valued, verbs, skips = 0, place, folder, joins }: Wrapper): Inner | undefined {
  const { name, args, words } = command;
  let at = firstOperand(args, valued);
  const grouped = place === 'container' && (args[at] === 'compose' || args[at] === 'container');
  if (grouped) at = firstOperand(args, valued, at + 1);
  const verb = args[at] ?? '';
  if (verbs) {
    if (!verbs.includes(verb)) return undefined;
    at = firstOperand(args, valued, at + 1);
  }
  const subject = args[at] ?? '';
  if (skips) at = firstOperand(args, valued, at + skips);
  const options = readOptions(args.slice(0, at), valued);
  const inner: Inner = { folder: folder && options.value(...folder) };
  if (place) {
    const fresh = verb === 'run' && !args.includes('compose') && !name.endsWith('compose');
    const scope = options.values('--context', '--namespace', ...(verbs?.includes('rsh') ? ['-n'] : []));
    inner.place = { kind: fresh ? 'fresh-container' : place, name: [...scope, subject].join('/') };
  } else if (name === 'heroku' || name === 'railway') {
    const app = readOptions(args, valued).value('-a', '--app', '-e', '--environment');
    if (name === 'heroku' || app) inner.place = { kind: 'host', name: app ?? 'the Heroku app' };
  }
  if (at >= args.length)
    return place === 'host' && scriptFromInput(command) ? { ...inner, ...scriptFromInput(command) } : undefined;
  if (joins || (at === args.length - 1 && args[at]?.includes(' ')))
    return { ...inner, script: args.slice(at).join(' ') };
  const settings = place === 'container' ? options.values('-e', '--env').filter((set) => set.includes('=')) : [];
  return { ...inner, words: [...settings.map((text) => ({ text })), ...words.slice(at)] };
}

function scriptFromInput(command: Command): Inner | undefined {
  const script = inputOf(command);
  return script === undefined ? undefined : { script };
}

function shellScript(command: Command): Inner | undefined {
  const { args, words } = command;
  const at = firstOperand(args, '-o -O');
  const options = readOptions(args.slice(0, at), '-o -O');
  if (options.has('-n', '--version')) return undefined;
  if (options.has('-c')) return { script: args[at] ?? '', parameters: words.slice(at + 1) };
  return at >= args.length || options.has('-s') ? scriptFromInput(command) : undefined;
}

function scriptAfter(args: string[], names: string[], host?: string): Inner | undefined {
  const script = readOptions(args, names.join(' ')).value(...names);
  return script === undefined ? undefined : { script, place: host ? { kind: 'host', name: host } : undefined };
}

function withArgumentsFromInput({ args, words, pipedFrom }: Command): Word[] {
  const at = firstOperand(args, XARGS_OPTIONS);
  const inner = at < args.length ? words.slice(at) : [{ text: 'echo' }];
  const mark = readOptions(args.slice(0, at), XARGS_OPTIONS).value('-I', '-J') ?? '{}';
  const filled = fillIn(inner, mark, pipedFrom);
  return filled.some((word, index) => word !== inner[index])
    ? filled
    : [...inner, { text: '{}', unknown: true, source: pipedFrom }];
}

/** Marks the words in which `mark` stands for each name that `source` gives. */
function fillIn(words: Word[], mark: string, source?: Command): Word[] {
  return words.map((word) =>
    word.text.includes(mark)
      ? { text: word.text, unknown: true, source: word.text === mark ? source : undefined }
      : word,
  );
}

/** The commands that a `find` runs for each file. */
export function findActions(find: Command): Word[][] {
  const actions: Word[][] = [];
  const { args, words } = find;
  for (let at = 0; at < args.length; at++) {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(args[at] ?? '')) continue;
    const start = at + 1;
    while (at < args.length && args[at] !== ';' && args[at] !== '+') at++;
    actions.push(fillIn(words.slice(start, at), '{}', find));
  }
  return actions;
}
