/** What the cmdlets do, as Unix commands. */
import { posix } from 'node:path';
import { literal, pathFrom, type Word } from '../command.ts';
import { ALL_LEVELS, listing, named, standIn } from '../windows/listing.ts';
import { renaming } from '../windows/programs.ts';
import { makingRoomFor, removal, type Step, step, writing } from '../windows/steps.ts';
import { asPath, below, propertyOf, unknown, withDotFiles } from '../windows/values.ts';
import { concatenate } from '../words.ts';
import type { Bound, Signature } from './parameters.ts';

/** `piped`: what comes down the pipe. `paths`: those that it is given, or else those piped in. */
export type Call = Bound & { piped?: Word[]; paths: Word[]; cwd: Word };
/** Without `output`, what it gives is unknown. */
export type Meaning = { steps: Step[]; output?: Word[] };
type Cmdlet = Signature & { means(call: Call): Meaning };

const PICKS = 'literalpath|lp|pspath include exclude';
const TEXT = 'literalpath|lp|pspath encoding width stream';
const HERE = literal('.');

const quiet = (...steps: Step[]): Meaning => ({ steps, output: [] });
const texts = (words: Word[]): string[] => words.map(({ text }) => text);

/** The lines of a value, unless one is wholly unknown. */
export const contentOf = (words: Word[] | undefined): string | undefined =>
  words?.some(({ unknown, text }) => unknown && text.startsWith('$')) ? undefined : words && texts(words).join('\n');

export function joinedPath([first = HERE, ...rest]: Word[]): Word {
  const joined = rest.reduce((path, name) => [literal('/'), name].reduce(concatenate, path), first);
  return { ...joined, source: undefined };
}

function picks({ get }: Call): string[] {
  const excluded = named(texts(get('exclude')));
  return [
    ...named(texts(get('filter'))),
    ...named(texts(get('include'))),
    ...(excluded.length ? ['!', ...excluded] : []),
  ];
}

/** The paths that a cmdlet acts on, after `-Filter`, `-Include` and `-Exclude`. */
function picked(call: Call, recursive = false): Word[] {
  const { paths, has, cwd } = call;
  const tests = picks(call);
  if (tests.length === 0) return paths.flatMap((path) => withDotFiles(path, has('force')));
  // A folder that is not excluded keeps the files in it that are.
  const files = recursive && !has('include') && !has('filter') ? ['-type', 'f'] : [];
  return paths.map((path) =>
    listing(path, { depth: recursive ? ALL_LEVELS : path.glob ? 1 : 0, tests: [...tests, ...files] }, cwd),
  );
}

function children(call: Call): Meaning {
  const { has, get, cwd } = call;
  const paths = call.paths.length || call.piped ? call.paths : [HERE];
  const levels = get('depth').length ? Number(get('depth')[0]?.text) + 1 || 1 : undefined;
  const tests = [...picks(call), ...(has('file') ? ['-type', 'f'] : has('directory') ? ['-type', 'd'] : [])];
  const output = paths.map((path) => {
    // Bare names mean something only in the folder listed.
    if (has('attributes') || has('hidden') || (has('name') && path.text !== '.')) return unknown(path.text);
    const depth = levels ?? (has('recurse') ? ALL_LEVELS : has('include') && !path.glob ? 0 : 1);
    return listing(path, { depth, tests, hidden: has('force') }, cwd);
  });
  return { steps: [step('ls', ...paths)], output };
}

const writer = (signature: Signature, appends?: boolean): Cmdlet => ({
  ...signature,
  means: ({ get, has, piped, paths }) => {
    const content = contentOf(piped ?? get('value'));
    const keeps = appends || has('append') || has('noclobber') || has('stream');
    const given = has('path') || has('literalpath');
    return quiet(...paths.map((path) => writing(path, given ? content : contentOf(get('value')), keeps)));
  },
});
const CONTENT: Signature = { positional: 'path value', valued: TEXT, switches: 'force nonewline asbytestream' };

/** To send each file to `folder\$_.Name` is to send it to that folder. */
function destinationOf({ get, paths }: Call): Word {
  const target = asPath(get('destination')[0] ?? HERE, false);
  if (posix.basename(target.text) !== propertyOf(paths[0], 'name').text) return target;
  const text = `${posix.dirname(target.text)}/`;
  return { text, unknown: text.includes('$') };
}

const transfer = (means: (call: Call, target: Word) => Step[]): Cmdlet => ({
  positional: 'path destination',
  valued: `${PICKS} filter`,
  switches: 'force recurse container',
  means: (call) => quiet(...means(call, destinationOf(call))),
});

const goingTo = (name: string): Cmdlet => ({
  positional: 'path',
  valued: 'literalpath|lp stackname',
  means: ({ paths }) => quiet(paths.length ? step(name, ...paths) : step('pwd')),
});

const locating: Cmdlet = {
  positional: 'path',
  valued: `${PICKS} filter`,
  switches: 'force',
  means: (call) => ({
    steps: [step('ls', ...call.paths)],
    output: picked(call).map((path) => (path.source ? path : pathFrom(call.cwd, path))),
  }),
};

const request: Cmdlet = {
  positional: 'uri',
  valued: 'method body headers contenttype outfile timeoutsec',
  switches: 'usebasicparsing skiphttperrorcheck skipcertificatecheck',
  means: ({ get }) => {
    const option = (flag: string, [value]: Word[]): Word[] => (value ? [literal(flag), value] : []);
    const method = get('method').map(({ text }) => literal(text.toUpperCase()));
    const file = get('outfile').map((path) => asPath(path, false));
    return {
      steps: [
        step('curl', ...option('-X', method), ...option('-d', get('body')), ...option('-o', file), ...get('uri')),
      ],
    };
  },
};

export const CMDLETS = new Map<string, Cmdlet>(
  Object.entries({
    'remove-item': {
      positional: 'path',
      valued: `${PICKS} filter`,
      switches: 'recurse force',
      means: (call) => quiet(removal(picked(call, call.has('recurse')), call.has('recurse'))),
    },
    'clear-content': {
      positional: 'path',
      valued: `${PICKS} filter`,
      switches: 'force',
      means: (call) => quiet(step('truncate -s 0', ...picked(call))),
    },
    'set-content': writer(CONTENT),
    'add-content': writer(CONTENT, true),
    'out-file': writer({
      positional: 'path|filepath encoding',
      valued: 'literalpath|lp value|inputobject width',
      switches: 'append force noclobber nonewline',
    }),
    'tee-object': {
      positional: 'path|filepath',
      valued: 'literalpath|lp variable encoding',
      switches: 'append',
      means: ({ has, paths, piped }) => ({
        steps: [step(has('append') ? 'tee -a' : 'tee', ...(has('variable') ? [] : paths))],
        output: piped,
      }),
    },
    'new-item': {
      positional: 'path',
      valued: 'name itemtype|type value|target',
      switches: 'force',
      means: ({ get, has, paths }) => {
        const [name] = get('name');
        const made = name ? (paths.length ? paths : [HERE]).map((path) => below(path, asPath(name).text)) : paths;
        const type = get('itemtype')[0]?.text ?? 'file';
        if (/^d/i.test(type)) return { steps: [step('mkdir -p', ...made)], output: made };
        const replaces = /^f/i.test(type) && has('force');
        const steps = made.map((path) => (replaces ? writing(path, contentOf(get('value'))) : step('touch', path)));
        return { steps, output: made };
      },
    },
    'copy-item': transfer((call, target) => {
      const copy = step(call.has('recurse') ? 'cp -r' : 'cp', ...picked(call), target);
      return call.has('recurse') ? [makingRoomFor(target), copy] : [copy];
    }),
    'move-item': transfer((call, target) => [step(call.has('force') ? 'mv' : 'mv -n', ...picked(call), target)]),
    'rename-item': {
      positional: 'path newname',
      valued: 'literalpath|lp',
      switches: 'force',
      means: ({ paths, get }) => quiet(...paths.map((path) => renaming(path, asPath(get('newname')[0] ?? HERE)))),
    },
    'compress-archive': {
      positional: 'path destinationpath',
      valued: 'literalpath|lp compressionlevel',
      switches: 'force update',
      means: (call) => quiet(step('zip -r', asPath(call.get('destinationpath')[0] ?? HERE), ...picked(call))),
    },
    'expand-archive': {
      positional: 'path destinationpath',
      valued: 'literalpath|lp',
      switches: 'force',
      means: ({ paths }) => quiet(step('unzip', ...paths)),
    },
    'get-childitem': {
      positional: 'path filter',
      valued: `${PICKS} depth attributes`,
      switches: 'recurse|s|r force name file|af directory|ad hidden',
      means: children,
    },
    'get-item': locating,
    'resolve-path': locating,
    'get-content': {
      positional: 'path',
      valued: `${TEXT} totalcount|first|head tail|last readcount delimiter`,
      switches: 'raw force wait asbytestream',
      means: ({ paths, has }) => ({ steps: [step(has('wait') ? 'tail -f' : 'cat', ...paths)] }),
    },
    'test-path': {
      positional: 'path',
      valued: 'literalpath|lp pathtype|type',
      means: ({ paths }) => ({ steps: [step('test -e', ...paths)] }),
    },
    'join-path': {
      positional: 'path childpath additionalchildpath',
      switches: 'resolve',
      means: ({ paths, get }) => ({
        steps: [],
        output: paths.map((path) => joinedPath([path, ...get('childpath'), ...get('additionalchildpath')])),
      }),
    },
    'split-path': {
      positional: 'path',
      switches: 'parent leaf',
      means: ({ paths, has }) => ({
        steps: [],
        output: paths.map(({ text, unknown: isUnknown }) =>
          isUnknown ? unknown(text) : literal(has('leaf') ? posix.basename(text) : posix.dirname(text)),
        ),
      }),
    },
    'set-location': goingTo('cd'),
    'push-location': goingTo('pushd'),
    'pop-location': { positional: '', valued: 'stackname', means: () => quiet(step('popd')) },
    'get-location': { positional: '', means: ({ cwd }) => ({ steps: [step('pwd')], output: [cwd] }) },
    'start-sleep': { positional: 'seconds', valued: 'milliseconds', means: () => quiet(step('sleep')) },
    'get-process': {
      positional: 'name|processname',
      valued: 'id|pid',
      means: ({ get, has, cwd }) => ({
        steps: [step('ps')],
        output: [has('id') ? unknown('id') : standIn('pgrep', has('name') ? get('name') : [literal('*')], cwd)],
      }),
    },
    'stop-process': {
      positional: 'id|inputobject',
      valued: 'name|processname',
      switches: 'force',
      means: ({ get, has, piped = [] }) =>
        quiet(has('name') ? step('pkill', ...get('name')) : step('kill', ...get('id'), ...piped)),
    },
    'invoke-restmethod': request,
    'invoke-webrequest': request,
  } satisfies Record<string, Cmdlet>),
);

/** For a cmdlet that changes nothing whatever its arguments, a program that does not either. */
export function readerLike(cmdlet: string): string | undefined {
  if (/^write-(?:host|output|warning|error|verbose|information|debug|progress)$/.test(cmdlet)) return 'echo';
  if (cmdlet === 'select-string') return 'grep';
  if (
    /^(?:(?:select|sort|where|measure|group|compare)-object|format-(?:table|list|wide|hex)|out-(?:null|string|host)|convert(?:to|from)-(?:json|csv))$/.test(
      cmdlet,
    )
  )
    return 'column';
  if (/^get-(?:nettcpconnection|ciminstance|wmiobject|service|job)$/.test(cmdlet)) return 'ps';
  return /^(?:get-(?:childitem|item|itemproperty|content|process|command|date|filehash|member|help|variable|unique|acl)|(?:test|join|split|resolve)-path|import-csv|set-strictmode)$/.test(
    cmdlet,
  )
    ? 'stat'
    : undefined;
}
