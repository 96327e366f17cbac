import type { Silencing } from '../../events/silencing.ts';
import { type Command, lineOf } from '../shell/command.ts';
import { gitCall, readOptions } from '../shell/options.ts';
import { walkShell } from '../shell/walk.ts';

const RUNS_HOOKS = /^(?:commit|push|merge|rebase|am|cherry-pick|revert)$/;
const SKIPS_HOOKS =
  /^(?:(?:HUSKY|LEFTHOOK)=(?:0|false)|(?:SKIP|LEFTHOOK_EXCLUDE|PREK_SKIP|HK_SKIP_\w+|OVERCOMMIT_DISABLE|\w*SKIP_\w*HOOKS?|SKIP_PRE_?(?:COMMIT|PUSH)|NO_VERIFY)=(?!0$|false$).+|GIT_CONFIG_KEY_\d+=core\.hooks[pP]ath)$/;
const HOOK_PATH = /(?:^|\/)(?:\.git\/hooks|\.husky|\.githooks)(?:\/(?:pre-|commit-msg)[\w-]*|\/\*?)?$/;
/** Each records what a checker finds now as accepted. */
const WRITES_BASELINE =
  / (?:--add-noqa|--suppress-all|--suppress-rule|--generate-baseline|--set-baseline|--auto-gen-config)\b/;

/** Commands that a hook, or a required check, can refuse. */
function gatedAct({ name, args }: Command): string | undefined {
  if (name === 'gh') return args[0] === 'pr' && args[1] === 'merge' ? 'merge' : undefined;
  const { verb } = gitCall(args);
  return name === 'git' && RUNS_HOOKS.test(verb) ? verb : undefined;
}

/** The words by which this command goes round its hooks. */
function bypassIn(command: Command, act: string): string | undefined {
  if (command.name === 'gh') return command.args.find((arg) => arg === '--admin');
  const { rest, before } = gitCall(command.args);
  const { has } = readOptions(rest, '-m --message -F --file -C -c --author --date -t -o');
  if (has('--dry-run') || (act === 'push' && has('-n'))) return undefined;
  if (has('--no-verify')) return '--no-verify';
  if (act === 'commit' && has('-n')) return '-n';
  const variables = Object.entries(command.variables).map(([name, value]) => `${name}=${value}`);
  return before.find((arg) => /^core\.hookspath=/i.test(arg)) ?? variables.find((set) => SKIPS_HOOKS.test(set));
}

function removesHooks(command: Command): boolean {
  const { name, args } = command;
  if (/^(?:pre-commit|prek|lefthook|husky)$/.test(name)) return args[0] === 'uninstall';
  if (name === 'git') return /^config (?:--\w+ )?core\.hookspath (?:\/dev\/null|nul|\/tmp\S*|)$/i.test(args.join(' '));
  const [first = '', ...others] = args.filter((arg) => !/^-[rfvR]+$/.test(arg));
  if (name === 'chmod') return /^(?:[ugoa]*-x|0?[0246]\d\d)$/.test(first) && others.some((arg) => HOOK_PATH.test(arg));
  return name === 'mv' ? HOOK_PATH.test(first) : name === 'rm' && args.some((arg) => HOOK_PATH.test(arg));
}

function silencingsBy(command: Command): Silencing[] {
  const act = gatedAct(command);
  const bypass = act && bypassIn(command, act);
  if (bypass) return [{ shape: 'hook-skipped', text: `${act} with ${bypass}`, names: [act] }];
  if (removesHooks(command)) return [{ shape: 'hook-skipped', text: lineOf(command), sweeping: true }];
  const line = lineOf(command).slice(0, 400);
  return /^(?:ruff|eslint|rubocop|phpstan|psalm|npm|pnpm|yarn)$/.test(command.name) && WRITES_BASELINE.test(line)
    ? [{ shape: 'switched-off', text: line, sweeping: true }]
    : [];
}

/** What a shell command does to go round hooks and checkers, other than by editing files. */
export const silencingCommands = (text: string, cwd?: string): Silencing[] =>
  walkShell(text, cwd).commands.flatMap(silencingsBy).slice(0, 5);
