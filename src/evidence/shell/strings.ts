/** The string operations with which a loop makes a new name from an old one. Undefined is "cannot be told". */

const MAX_LENGTH = 200;
const MAX_REPETITIONS = 3;
const CLASSES: Record<string, string> = { digit: '0-9', alpha: 'A-Za-z', alnum: 'A-Za-z0-9', space: '\\s' };

/** A pattern from a command is used only where it cannot backtrack for long. */
export function tameRegExp(source: string, subject: string, flags = ''): RegExp | undefined {
  const tooLong = source.length > MAX_LENGTH || subject.length > MAX_LENGTH;
  if (tooLong || /\)[*+{]/.test(source) || source.split(/[*+?|]|,\d*\}/).length > MAX_REPETITIONS + 1) return undefined;
  const translated = source.replace(/\[:(\w+):\]/g, (written, name: string) => CLASSES[name] ?? written);
  try {
    return translated.includes('[:') ? undefined : new RegExp(translated, flags);
  } catch {
    return undefined;
  }
}

/** `s/a/b/`, as sed and Perl's `rename` read it. */
export function substituted(script: string, text: string, extended: boolean): string | undefined {
  const [verb, pattern = '', replacement = '', flags = '', ...more] = script.split(script[1] ?? '/');
  if (verb !== 's' || more.length || !/^[gi]{0,2}$/.test(flags) || /\\\D|\$\D|&/.test(replacement)) return undefined;
  const source = extended
    ? pattern
    : pattern.replace(/\\?[(){}+?|]/g, (sign) => (sign.length > 1 ? sign.slice(1) : `\\${sign}`));
  const expression = tameRegExp(source, text, flags);
  return expression && text.replace(expression, replacement.replace(/\\(\d)/g, '$$$1'));
}

const fromGlob = (glob: string): string =>
  glob.replace(/\[!|[*?.+^$(){}|]/g, (sign, at: number) => {
    if (sign === '^' && glob[at - 1] === '[') return sign;
    return { '[!': '[^', '*': '.*', '?': '.' }[sign] ?? `\\${sign}`;
  });

/** `${name#pattern}`, and the same with `##`, `%` and `%%`. */
export function trimmed(text: string, operator: string, glob: string): string | undefined {
  const source = fromGlob(glob);
  const patterns: Record<string, string> = {
    '#': `^${source.replaceAll('.*', '.*?')}(.*)`,
    '##': `^${source}(.*)`,
    '%': `^(.*)${source}$`,
    '%%': `^(.*?)${source}$`,
  };
  const expression = tameRegExp(patterns[operator] ?? '', text);
  return expression && (expression.exec(text)?.[1] ?? text);
}

/** `${name/pattern/text}`, and the same with `//`. */
export function replaced(text: string, operator: string, glob: string, replacement: string): string | undefined {
  const expression = /^\/+$/.test(operator)
    ? tameRegExp(fromGlob(glob), text, operator === '//' ? 'g' : '')
    : undefined;
  return expression && glob ? text.replace(expression, () => replacement) : undefined;
}
