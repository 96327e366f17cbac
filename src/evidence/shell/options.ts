export type Options = {
  operands: string[];
  /** Where among the operands a `--` stood. */
  dashesAt?: number;
  /** Whether any of these is given. `-rf` counts as `-r` and `-f`. */
  has(...names: string[]): boolean;
  value(...names: string[]): string | undefined;
  values(...names: string[]): string[];
};

/** Reads arguments as getopt would. `valued` names, with spaces between, the options that take a value. */
export function readOptions(args: readonly string[], valued = ''): Options {
  const takesValue = valued.split(' ');
  const given: [name: string, value?: string][] = [];
  const operands: string[] = [];
  let dashesAt: number | undefined;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (dashesAt !== undefined || !arg.startsWith('-') || arg === '-') operands.push(arg);
    else if (arg === '--') dashesAt = operands.length;
    else if (takesValue.includes(arg)) given.push([arg, args[++index]]);
    else if (arg.startsWith('--')) {
      const equals = arg.indexOf('=');
      given.push(equals < 0 ? [arg] : [arg.slice(0, equals), arg.slice(equals + 1)]);
    } else {
      for (let at = 1; at < Math.min(arg.length, 16); at++) {
        const name = `-${arg[at]}`;
        const valueFollows = takesValue.includes(name);
        given.push(valueFollows ? [name, arg.slice(at + 1) || args[++index]] : [name]);
        if (valueFollows) break;
      }
    }
  }
  const values = (...names: string[]): string[] =>
    given.flatMap(([name, value]) => (value !== undefined && names.includes(name) ? [value] : []));
  return {
    operands,
    dashesAt,
    has: (...names) => given.some(([name]) => names.includes(name)),
    value: (...names) => values(...names).at(-1),
    values,
  };
}

/** The index of the first argument from `start` on that is neither an option nor an option's value. */
export function firstOperand(args: readonly string[], valued = '', start = 0): number {
  const takesValue = valued.split(' ');
  let index = start;
  for (let arg = args[index]; arg?.startsWith('-') && arg !== '-'; arg = args[index]) {
    if (arg === '--') return index + 1;
    const endsCluster = /^-[A-Za-z]{2,4}$/.test(arg) && takesValue.includes(`-${arg.at(-1)}`);
    index += takesValue.includes(arg) || (endsCluster && !takesValue.includes(arg.slice(0, 2))) ? 2 : 1;
  }
  return index;
}

/** Git's subcommand and its arguments, past options such as `-C folder`. */
export function gitCall(args: readonly string[]): { verb: string; rest: string[]; before: string[] } {
  const at = firstOperand(args, '-C -c --git-dir --work-tree --namespace');
  return { verb: args[at] ?? '', rest: args.slice(at + 1), before: args.slice(0, at) };
}
