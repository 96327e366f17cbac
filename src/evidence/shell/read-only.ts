import type { Command } from './command.ts';
import { gitCall, readOptions } from './options.ts';

/** Programs that change nothing, whatever their arguments. */
const ALWAYS = new Set(
  (
    ': [ true false test echo printf pwd cd pushd popd exit return break continue wait sleep read set shopt shift ' +
    'export unset local declare readonly ls cat tac head tail wc nl od hexdump strings stat du df grep egrep fgrep zgrep ' +
    'zcat cut tr paste join comm column fold fmt rev expand seq expr bc diff cmp jq basename dirname realpath readlink ' +
    'which whereis type command whoami id groups uname nproc uptime free printenv env locale ps pgrep lsof netstat ' +
    'md5sum sha1sum sha256sum sha512sum shasum cksum md5 bat more lscpu getconf objdump nm readelf'
  ).split(' '),
);

/** Wrappers that add no effect of their own. */
const TRANSPARENT =
  'sudo env command builtin timeout gtimeout nice stdbuf xargs find sh bash zsh dash cmd pwsh powershell'.split(' ');
/** Variables through which a reading program can be made to run another. */
const HIJACKING = /^(?:PATH|LD_|DYLD_|BASH_ENV|ENV$|GIT_|LESSOPEN|RIPGREP_|BAT_)|PAGER$/;

const GIT_READS =
  /^(?:status|log|show|diff|blame|annotate|grep|shortlog|describe|rev-parse|rev-list|ls-files|ls-tree|ls-remote|cat-file|show-ref|for-each-ref|merge-base|name-rev|check-ignore|diff-tree|count-objects|whatchanged|cherry|version)$/;
const LISTING = /^(?:-[arlv]{1,3}|-n\d*|--(?:all|list|remotes|verbose|show-current|no-color|(?:sort|format)=.*))$/;
const SED_ADDRESS = String.raw`(?:\d+|\$|\+\d+|/(?:[^/\\]|\\.)*/I?)`;
/** One step of a sed script that neither writes nor runs anything. Sticky, so the steps must cover the script. */
const SED_STEP = new RegExp(
  String.raw`[\s;{}!,]|${SED_ADDRESS}|[pdqn=l]|s([/|#,])(?:(?!\1)[^\\]|\\.)*\1(?:(?!\1)[^\\]|\\.)*\1[gIp\d]*`,
  'gy',
);

const without =
  (pattern: RegExp) =>
  (args: string[]): boolean =>
    !args.some((arg) => pattern.test(arg));
const subcommand =
  (pattern: RegExp) =>
  (args: string[]): boolean =>
    pattern.test(args.slice(0, 3).join(' '));

/** Programs that change nothing, given the right arguments. */
const SOMETIMES = new Map<string, (args: string[]) => boolean>(
  Object.entries({
    git: gitOnlyReads,
    sed: sedOnlyPrints,
    find: without(/^-(?:delete|fprint|fls)/),
    fd: without(/^-[A-Za-z]*[xX]|^--exec/),
    rg: without(/^--(?:pre|hostname-bin)/),
    ag: without(/^--pager/),
    sort: without(/^-[A-Za-z]*o|^--(?:o|compress)/),
    tree: without(/^-[A-Za-z]*[oR]/),
    file: without(/^-[A-Za-z]*C|^--compile/),
    base64: without(/^-[A-Za-z]*o|^--output/),
    yq: without(/^-[A-Za-z]*[is]|^--(?:in-?place|split)/),
    awk: without(/system|[>|]|^-[fiEl]|^--|@/),
    date: (args: string[]) => args.every((arg) => /^(?:\+|-u$|-I|-R$|--iso|--utc)/.test(arg)),
    hostname: (args: string[]) => args.length === 0,
    uniq: (args: string[]) => readOptions(args, '-f -s -w').operands.length < 2,
    xxd: (args: string[]) => readOptions(args, '-l -s -c -g').operands.length < 2,
    docker: subcommand(/^(?:compose )?(?:ps|logs|images|inspect|version|info)\b/),
    kubectl: subcommand(/^(?:get|describe|logs|top|version)\b/),
    gh: subcommand(/^(?:pr|issue|run|repo|release) (?:view|list|status|checks|diff|watch)\b/),
    npm: subcommand(/^(?:ls|list|view|outdated)\b/),
    pip: subcommand(/^(?:list|show|freeze)\b/),
  }),
);

const TELLS_VERSION = /^(?:node|npm|pnpm|python[\d.]*|pip3?|ruby|cargo|rustc|java|gcc|make|git|docker|php)$/;

function gitOnlyReads(args: string[]): boolean {
  const { verb, rest, before } = gitCall(args);
  if (before.some((arg) => /^(?:-c|--config|--exec)/.test(arg))) return false;
  if (GIT_READS.test(verb)) return without(/^(?:--output|--ext-diff|-O|--open-files|--upload-pack)/)(rest);
  if (verb === 'branch' || verb === 'tag') return rest.every((arg) => LISTING.test(arg));
  if (verb === 'remote') return rest.every((arg) => arg === '-v') || rest[0] === 'get-url' || rest[0] === 'show';
  if (verb === 'config') return /^(?:--get|--list$|-l$)/.test(rest[0] ?? '');
  if (verb === 'reflog') return without(/^(?:expire|delete|drop|write|--output)/)(rest);
  return /^(?:stash|worktree|submodule)$/.test(verb) && /^(?:list|show|status)$/.test(rest[0] ?? '');
}

function sedOnlyPrints(args: string[]): boolean {
  if (args.some((arg) => /^-[A-Za-z]*[iIf]|^--(?!quiet|silent|regexp-extended)/.test(arg))) return false;
  const options = readOptions(args, '-e');
  const scripts = options.has('-e') ? options.values('-e') : options.operands.slice(0, 1);
  return scripts.every((script) => script.length < 500 && script.replace(SED_STEP, '') === '');
}

/** Whether the program itself certainly changes nothing. Redirections are the caller's to judge. */
export function onlyReads({ name, program, args, words, wrappers, variables, place }: Command): boolean {
  if (program.unknown || place || !wrappers.every((wrapper) => TRANSPARENT.includes(wrapper))) return false;
  if (program.text !== name && !/^\/(?:usr\/(?:local\/)?)?bin\/[^/]+$/.test(program.text)) return false;
  if (Object.keys(variables).some((variable) => HIJACKING.test(variable))) return false;
  if (name === 'env') return args.length === 0;
  if (name === '' || ALWAYS.has(name)) return true;
  if (args.length === 1 && args[0] === '--version' && TELLS_VERSION.test(name)) return true;
  // A word of unknown value could be any option, unless a listing of files gives it.
  const unsure = words.some(({ text, unknown, source }) => unknown && /^[$`{]/.test(text) && source?.name !== 'find');
  return !unsure && (SOMETIMES.get(name)?.(args) ?? false);
}
