const COMMENT = /^(?:\/\/|#(?![![\w])|\/\*.*\*\/$|\/\*\*?$|\*\/$)/;
/** Comments that a tool obeys: `// @ts-expect-error`, `//go:build linux`. */
const DIRECTIVE = /^\W+(?:@\w|go:|\+build)/;
const PRINT = /^(?:console\.\w+|e?print(?:ln|f)?!?|fmt\.Print\w*|System\.(?:out|err)\.print\w*)\(.*\);?$/;

const isRemark = (line: string): boolean => (COMMENT.test(line) && !DIRECTIVE.test(line)) || PRINT.test(line);

const withoutRemarks = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line && !isRemark(line.trimStart()))
    .join('\n');

/** The two differ only in lines of comment, blank lines and added prints. A print that changes or goes may be the fix. */
export function differsInRemarks(before: string, after: string): boolean {
  const kept = new Set(after.split('\n').map((line) => line.trim()));
  const losesPrint = before.split('\n').some((line) => PRINT.test(line.trim()) && !kept.has(line.trim()));
  return !losesPrint && withoutRemarks(before) === withoutRemarks(after);
}

/** The text prints words that the failure speaks of, so that the print may be what the test was waiting for. */
export const printsWhatFailed = (text: string, reason: string): boolean =>
  text
    .split('\n')
    .filter((line) => PRINT.test(line.trim()))
    .some((line) => line.match(/(?<=["'`])[\p{L} ]{4,}/gu)?.some((words) => reason.includes(words.trim())));

export const isProse = (path: string): boolean => /\.(?:md|rst|adoc)$/.test(path);
