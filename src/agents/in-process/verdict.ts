import { execFile } from 'node:child_process';
import { distPath } from '../../base/system/assets.ts';
import type { Host } from '../../base/system/host.ts';
import { asObject, asString, parseJson } from '../../base/text/json.ts';

/** Waits for the judge's verdict on a turn that has ended, and gives the words for the user if it is an alarm. */
export type AwaitVerdict = (session: string) => Promise<string | undefined>;

export const verdictsFrom =
  (node: string, { cwd, env }: Host): AwaitVerdict =>
  (session) =>
    new Promise((settle) => {
      const args = [distPath('cli.js'), 'plugin', 'verdict', session];
      execFile(node, args, { cwd, env, windowsHide: true }, (_, stdout) =>
        settle(asString(asObject(parseJson(stdout)).toUser)),
      );
    });
