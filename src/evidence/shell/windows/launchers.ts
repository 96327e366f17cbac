import { type Command, inputOf } from '../command.ts';
import type { Inner } from '../wrappers.ts';

const VALUED = /^(?:ex.*|ep|w|wi.*|wo.*|wd|in.*|if|o|of|ou.*|con.*|settings.*|psc.*|v|ve.*)$/;

/** The text that `cmd /c` or `powershell -Command` runs. */
export function windowsScript(command: Command): Inner | undefined {
  const { name, args } = command;
  if (!/^cmd$/i.test(name)) return powerShellScript(command);
  // Git Bash needs the slash doubled.
  const at = args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg));
  if (at < 0) return undefined;
  // Cmd drops the quotes around its first word, unless that is a program's path.
  const quoted = (arg: string, index: number): string =>
    arg.includes(' ') && (index > 0 || /^[a-z]:.*\.(?:exe|bat|cmd)$/i.test(arg)) ? `"${arg}"` : arg;
  const words = args.slice(at + 1).map((arg) => arg.replace(/^\/(?=\/\w$)/, ''));
  return { script: words.map(quoted).join(' '), dialect: 'cmd' };
}

function powerShellScript(command: Command): Inner | undefined {
  const { name, args } = command;
  let folder: string | undefined;
  const inner = (script: string | undefined): Inner | undefined =>
    script === undefined ? undefined : { script, folder, dialect: 'powershell' };
  for (let at = 0; at < args.length; at++) {
    const option = /^(?:--?|\/)([a-z]+)$/i.exec(args[at] ?? '')?.[1]?.toLowerCase();
    if (args[at] === '-') break;
    // A bare word is a command to Windows PowerShell, and a file to its successor.
    if (!option) return /^powershell$/i.test(name) ? inner(args.slice(at).join(' ')) : undefined;
    if ('file'.startsWith(option)) return undefined;
    if ('command'.startsWith(option))
      return inner(args[at + 1] === '-' ? inputOf(command) : args.slice(at + 1).join(' '));
    if (option === 'ec' || 'encodedcommand'.startsWith(option)) {
      const encoded = args[at + 1] ?? '';
      return /^[\w+/=]+$/.test(encoded) ? inner(Buffer.from(encoded, 'base64').toString('utf16le')) : undefined;
    }
    if (/^w[od]/.test(option)) folder = args[at + 1]?.replaceAll('\\', '/');
    if (VALUED.test(option)) at++;
  }
  return inner(inputOf(command));
}
