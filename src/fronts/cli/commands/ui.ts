import { type Command, InvalidArgumentError } from 'commander';
import { execa } from 'execa';
import type { Env } from '../../../base/system/host.ts';
import { installedProgram } from '../../../base/system/spawn.ts';
import { startUi } from '../../web/server/server.ts';
import { here } from '../context.ts';
import { print, printError } from '../output.ts';

const HELP = `
It shows the watched sessions of every project, and the saved ones. It listens on
this machine only, and runs until Ctrl+C.

Examples:
  stopdigging ui
  stopdigging ui --port 4700 --no-open runs/`;

export function define(command: Command): void {
  command
    .argument('[paths...]', "saved sessions, or folders of them (default: each agent's own store)")
    .option('--port <number>', 'listen on this port (default: any that is free)', portNumber)
    .option('--no-open', 'only print the address')
    .addHelpText('after', HELP)
    .action(run);
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('It should be a whole number from 0 to 65535.');
  return Number(text);
}

async function run(paths: string[], { port = 0, open }: { port?: number; open: boolean }): Promise<void> {
  const { host, settings } = here();
  const ui = await startUi({ host, settings, paths, port });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      ui.close();
      // Sessions may still be being read.
      process.exit(0);
    });
  }
  print(ui.url);
  printError('The address holds the key to your sessions, so keep it to yourself. Ctrl+C stops the server.');
  if (open) openBrowser(ui.launchUrl, host.env);
}

function openBrowser(url: string, { BROWSER }: Env): void {
  const usual: Record<string, string[]> = { darwin: ['open'], win32: ['rundll32', 'url.dll,FileProtocolHandler'] };
  const [program = 'xdg-open', ...args] = BROWSER ? [BROWSER] : (usual[process.platform] ?? []);
  const browser = execa(installedProgram(program, process.env) ?? program, [...args, url], {
    stdio: 'ignore',
    detached: true,
    windowsHide: false,
  });
  browser.catch(
    ({ isTerminated }) => isTerminated || printError('No browser could be started. Open the address above yourself.'),
  );
  browser.unref();
}
