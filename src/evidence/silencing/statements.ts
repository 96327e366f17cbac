import { withoutComment, withoutStrings } from './lines.ts';

/** Its groups hold what is caught. */
export const HANDLER =
  /^(?:\}\s*)?(?:catch\b ?(?:\(([^)]*)\))?\s*\{?|except\b([^:]*):|rescue\b(.*))|\btry \{.*\} ?catch ?(?:\(([^)]*)\))? ?\{/;
export const RAISES =
  /\b(?:throw|raise|panic!?|bail!|abort)\b|\breturn (?:[^ ,]+, )*(?:err\b|Err\(|fmt\.Errorf|errors\.New)|\bexit\([1-9]|\breject\(|\blog\.Fatal/;
export const LOGS =
  /^(?:console\.|(?:self\.|this\.)?_?log(?:ger|ging)?\.|e?print|fmt\.F?[pP]rint|puts\b|warn|System\.(?:out|err)|\w+\.printStackTrace|traceback\.)/i;

/** Without comments, and without the brace that closes the block around them. */
export const statementsOf = (lines: string[]): string[] =>
  lines
    .flatMap((line) => withoutComment(line).split(/; */))
    .map((statement) => (statement.includes('{') ? statement : statement.replace(/\}$/, '')).trim())
    .filter(Boolean);

/** The functions that these lines call, by which a stack trace would show them. */
export const callsIn = (lines: string[]): string[] =>
  [...new Set(withoutStrings(lines.join(' ')).match(/\b[A-Za-z_]\w{3,}(?=[!?]?\()/g))]
    .filter((name) => !/^(?:catch|print|suppress|func|function)$/.test(name))
    .slice(0, 8);
