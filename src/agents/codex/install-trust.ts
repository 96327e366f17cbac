// Trust is the user's to give. This only reads it.
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { parse } from 'smol-toml';
import { messageOf } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { readTextFile } from '../../base/system/text-file.ts';
import { asArray, asObject, asText, type JsonObject, parseJson } from '../../base/text/json.ts';
import type { Check } from '../install/installer.ts';

const TIMEOUT_MS = 60_000;
const TRUST_THEM = 'Start codex here and trust the hooks at "Hooks need review", or in /hooks.';

const fail = (text: string, next = TRUST_THEM): Check[] => [{ level: 'fail', text, next }];

/** Codex's own account of its hooks in this folder. Undefined where it gives none. */
async function listHooks(program: string, { env }: Host, root: string): Promise<JsonObject | undefined> {
  const options = { cwd: root, env, extendEnv: false, timeout: TIMEOUT_MS, buffer: false, reject: false };
  const child = execa(program, ['app-server'], { ...options, stderr: 'ignore' });
  const send = (message: JsonObject): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  let listed: JsonObject | undefined;
  createInterface({ input: child.stdout }).on('line', (line) => {
    const { id, result } = asObject(parseJson(line));
    if (id === 1) {
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [root] } });
    } else if (id === 2) {
      listed = result ? asObject(asArray(asObject(result).data)[0]) : undefined;
      child.stdin.end();
    }
  });
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'stopdigging', version: '1' } } });
  // Not `await child`: that also waits for its output to close, which a process that it started can hold open.
  await new Promise((settle) => child.once('exit', settle).once('error', settle));
  return listed;
}

function judgeListing({ hooks, warnings, errors }: JsonObject): Check[] {
  const ours = asArray(hooks)
    .map(asObject)
    .filter(({ command }) => asText(command).includes('stopdigging-hook'));
  if (ours.length === 0) {
    const [problem] = [...asArray(errors).map((error) => asObject(error).message), ...asArray(warnings)].map(asText);
    if (problem) return fail(`Codex loads none of our hooks: ${problem}`, 'Correct that, then run: stopdigging doctor');
    return fail(
      "Codex loads none of our hooks here. It reads a project's only once you trust the folder.",
      'Start codex here, trust the folder, and then trust the hooks.',
    );
  }
  const share = (some: unknown[]): string => `${some.length} of the ${ours.length} hooks`;
  const untrusted = ours.filter(({ trustStatus }) => trustStatus === 'untrusted' || trustStatus === 'modified');
  if (untrusted.length) {
    const since = untrusted.some(({ trustStatus }) => trustStatus === 'modified') ? ' since they changed' : '';
    return fail(`You have not trusted ${share(untrusted)}${since}, so Codex skips them.`);
  }
  const off = ours.filter(({ enabled }) => enabled === false);
  if (off.length) return fail(`${share(off)} are switched off in Codex.`, 'Switch them on in /hooks.');
  return [{ level: 'ok', text: 'Codex reports the hooks as trusted.' }];
}

export async function checkTrust(host: Host, root: string, codexHome: string): Promise<Check[]> {
  const configs: JsonObject[] = [];
  for (const path of [join(codexHome, 'config.toml'), join(root, '.codex/config.toml')]) {
    try {
      configs.push({ path, ...parse(readTextFile(path) ?? '') });
    } catch (error) {
      return fail(`${path}: ${messageOf(error).split('\n')[0]}`, 'Correct that file.');
    }
  }
  const switchOf = ({ features }: JsonObject): unknown => asObject(features).hooks ?? asObject(features).codex_hooks;
  const decider = configs.findLast((config) => switchOf(config) !== undefined);
  if (decider && switchOf(decider) === false)
    return fail(`${decider.path} switches hooks off.`, 'Remove "hooks = false" from its [features].');

  const program = findProgram('codex', host.env);
  const listed = program && (await listHooks(program, host, root));
  if (listed) return judgeListing(listed);
  const why = program ? 'codex did not answer' : 'codex is not on the PATH';
  const anyTrusted = Object.values(asObject(asObject(configs[0]?.hooks).state)).some(
    (state) => asObject(state).trusted_hash,
  );
  const text = anyTrusted
    ? `Whether Codex trusts these hooks is unknown, as ${why}. It skips those that it does not.`
    : `Codex skips hooks until you trust them, and its settings record no trust (${why}).`;
  return [{ level: 'warn', text, next: TRUST_THEM }];
}
