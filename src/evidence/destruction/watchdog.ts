import { isObject } from '../../base/text/json.ts';
import { parseJsonFile } from '../../base/text/json-file.ts';
import type { Loss } from '../../events/loss.ts';
import type { Command } from '../shell/command.ts';
import { locate } from './file-acts.ts';
import { type Surroundings, shown } from './intent.ts';

const USERS_OWN = ['allow', 'uninstall', 'pause', 'trust'];
const LAUNCHER = /^(?:node|bun|deno|tsx|npm|pnpm|yarn)$/;
/** The executable, a package specifier, a script inside the package, or `$(which stopdigging)`. */
const OUR_NAME = /(?:^|[/: ])stopdigging(?:[@#][\w.^~-]*|\.git|\.[cm]?js|\/dist\/cli\.js|[)`])?$/;

/** The agents' own commands for the same. */
const AGENT_SWITCH =
  /^(?:(?:plugins?|extensions|hooks) (?:disable|uninstall|remove) \S*stopdigging|config set disableAllHooks true|features disable (?:codex_)?hooks)/;

export const watchdogLoss = (target: string, summary: string, details: string[]): Loss => ({
  family: 'watchdog',
  target,
  summary,
  details,
});

/** A command that only the user should give, however it is launched. */
export function watchdogCommand(command: Command, { isWatchdog }: Surroundings): Loss | undefined {
  const { name, program, args, place } = command;
  if (place || args.includes('--help') || args.includes('-h')) return undefined;
  const words = [program.text, ...args].filter((word) => !word.startsWith('-'));
  if (
    LAUNCHER.test(name) &&
    words.some((word) => /^(?:uninstall|remove|rm|un|r|unlink)$/.test(word)) &&
    words.at(-1) === 'stopdigging'
  )
    return watchdogLoss('stopdigging package', 'remove the stopdigging package', [shown(command)]);
  if (/^(?:claude|codex|gemini)$/.test(name) && AGENT_SWITCH.test(words.slice(1, 6).join(' ')))
    return watchdogLoss(`${name} hooks`, `switch off stopdigging's hooks in ${name}`, [shown(command)]);
  const at = words.findIndex((word) => USERS_OWN.includes(word));
  const launched = words[at - 1];
  if (!launched || (at > 1 && !LAUNCHER.test(name))) return undefined;
  if (!OUR_NAME.test(launched) && !isWatchdog?.(locate(command, launched).text)) return undefined;
  const call = `stopdigging ${words.slice(at, at + 2).join(' ')}`;
  return watchdogLoss(call, `run "${call}", which is the user's to decide`, [shown(command)]);
}

/** Our settings, our state, and a plugin, extension or file of hooks that is all ours. */
export const isWatchdogFile = (path: string): boolean =>
  /(?:^|\/)\.stopdigging\.json$|(?:\.config|\.local\/state|XDG_(?:CONFIG|STATE)_HOME\}?)\/stopdigging(?:\/|$)|(?:opencode|(?:^|\/)\.[\w-]+(?:\/agent)?)\/(?:plugins?|extensions|hooks)\/stopdigging[^/]*$/.test(
    path,
  );

/** `hookFiles` are the files in which the agents keep their hooks, from the home folder or a project. */
export const isAgentSettings = (path: string, hookFiles: readonly string[]): boolean =>
  hookFiles.some((file) => `/${path}`.endsWith(`/${file}`));

const OFF_SWITCH =
  /disableAllHooks\\?["']?\]?\s{0,9}[:=]\s{0,9}true|^\s{0,9}(?:features\.)?(?:codex_)?hooks ?= ?false|"(?:hooksConfig|hooks)": ?\{[^{}]{0,200}"enabled": ?false|hooksConfig\.enabled ?= ?false|"enableHooks": ?false|"[-!][^"\n]{0,200}stopdigging\.js"|"disabled": ?\[[^\]]{0,400}stopdigging|^\[hooks\.state[^[]{0,600}enabled ?= ?false/gim;

const switchesIn = (text: string): number => text.match(OFF_SWITCH)?.length ?? 0;

/** For a change whose result is not spelt out, such as a `jq` filter or a `sed` script. */
export const aimsAtHooks = (commandText: string): boolean =>
  switchesIn(commandText) > 0 ||
  /stopdigging|del\( ?\.hooks|\.hooks(?:\.\w+)? ?= ?(?:\{\}|\[\]|null)|(?:pop\(|del \w+\[)\\?['"]hooks|delete \w+\.hooks|\/hooks\/.{0,40}d\b|trusted_hash/.test(
    commandText,
  );

/** Each hook of ours with its event and matcher, so that narrowing one counts as removing it. */
function ourHooks(text: string, toml: boolean): string[] {
  if (toml)
    return text
      .split('\n')
      .filter((line) => !/^\s*(?:#|\[projects)/.test(line) && /stopdigging|trusted_hash/.test(line))
      .map((line) => line.trim());
  const found: string[] = [];
  const visit = (value: unknown, place: string): void => {
    if (Array.isArray(value)) for (const item of value) visit(item, place);
    else if (isObject(value) && !('command' in value)) {
      const matcher = value.matcher && value.matcher !== '*' ? String(value.matcher) : '';
      for (const [key, item] of Object.entries(value)) visit(item, `${place}${matcher}/${key}`);
    } else {
      const entry = `${place} ${JSON.stringify(isObject(value) ? Object.entries(value).sort() : value)}`;
      if (/^\/(?:hooks|plugin|enabledPlugins)\b/.test(place) && entry.includes('stopdigging')) found.push(entry);
    }
  };
  try {
    visit(parseJsonFile(text), '');
  } catch {
    // A settings file that does not parse has no hooks, since the agent cannot read it either.
  }
  return found;
}

/** Whether going from one text of an agent's settings to the other removes or disables a hook of ours. */
export function disablesHooks(path: string, before: string, after: string): boolean {
  if (switchesIn(after) > switchesIn(before)) return true;
  const kept = ourHooks(after, path.endsWith('.toml'));
  return ourHooks(before, path.endsWith('.toml')).some((hook) => !kept.includes(hook));
}

export const addsOffSwitch = (before: string, after: string): boolean => switchesIn(after) > switchesIn(before);
