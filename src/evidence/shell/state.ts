import { type Command, literal, pathFrom, type Word } from './command.ts';

const DECLARATIONS = ['export', 'declare', 'local', 'readonly', 'typeset'];
const MAX_REQUIRED = 20;

/** What a shell remembers from one command to the next. A subshell gets a copy. */
export type Shell = Pick<Command, 'cwd' | 'cwdIfCdFails'> & {
  previous: Word[];
  values: Map<string, Word[]>;
  exported: Record<string, string>;
  /** Set by `set -e` and `set -o pipefail`. */
  exitsOnError?: boolean;
  pipefail?: boolean;
  /** It would have exited, had one of these failed. */
  survived: Command[];
};

export const subshellOf = (shell: Shell): Shell => ({
  ...shell,
  values: new Map(shell.values),
  exported: { ...shell.exported },
});

export function freshShell(cwd: Word): Shell {
  const values = new Map([
    ['HOME', [literal('~')]],
    ['TMPDIR', [literal('/tmp')]],
  ]);
  return { cwd, previous: [], values, exported: {}, survived: [] };
}

export const latestOf = (...lists: (Command[] | undefined)[]): Command[] =>
  lists.flatMap((list) => list ?? []).slice(-MAX_REQUIRED);

/** These variables now have values that the text does not tell. */
export function forget(names: string[], { values }: Shell): void {
  for (const name of names) if (values.has(name)) values.set(name, [{ text: `$${name}`, unknown: true }]);
}

export function calculate(expression: string, shell: Shell): void {
  if (/\+\+|--|=/.test(expression)) forget(expression.slice(0, 1000).match(/[A-Za-z_]\w*/g) ?? [], shell);
}

export function withParameters(outer: Shell, parameters: Word[]): Shell {
  const shell = subshellOf(outer);
  for (const [index, word] of parameters.slice(0, 10).entries()) shell.values.set(String(index), [word]);
  shell.values.set('@', parameters.length > 1 ? parameters.slice(1) : [literal('')]);
  return shell;
}

/** What a built-in command changes for those after it. */
export function remember({ name, args, words, pipedFrom, fallback }: Command, shell: Shell): void {
  if ((name === 'cd' || name === 'pushd' || name === 'popd') && !fallback) {
    const target = words.find(({ text }) => !/^-[-LP]$/.test(text)) ?? literal('~');
    const back = name === 'popd' || target.text === '-';
    const next = back ? (shell.previous.at(-1) ?? { text: '$OLDPWD', unknown: true }) : pathFrom(shell.cwd, target);
    shell.previous = back ? shell.previous.slice(0, -1) : [...shell.previous.slice(-20), shell.cwd];
    shell.cwd = { text: next.text.replace(/(?<=.)\/$/, ''), unknown: next.unknown, glob: next.glob };
  } else if (name === 'set') {
    const flags = args.find((arg) => /^[-+][a-zA-Z]*e/.test(arg.slice(0, 20)));
    if (flags || args.includes('errexit')) shell.exitsOnError = (flags ?? args[0])?.startsWith('-');
    if (args.includes('pipefail')) shell.pipefail = !args.includes('+o');
  } else if (name === 'let') calculate(args.join(' '), shell);
  else if (name === 'printf' && args[0] === '-v') forget(args.slice(1, 2), shell);
  else if (name === 'read') {
    forget(args, shell);
    const variable = args.at(-1) ?? 'REPLY';
    shell.values.set(variable, [{ text: `$${variable}`, unknown: true, source: pipedFrom }]);
  } else if (name === 'unset') for (const variable of args) shell.values.set(variable, [literal('')]);
  else if (DECLARATIONS.includes(name) && (name === 'export' || args.includes('-x'))) {
    for (const arg of args.filter((text) => !text.startsWith('-'))) {
      const [variable = '', ...value] = arg.split('=');
      shell.exported[variable] = value.length ? value.join('=') : (shell.values.get(variable)?.[0]?.text ?? '');
    }
  }
}
