/** Turborepo's `@shop/cart:test: `, and pnpm's `packages/cart test: `. */
const PREFIX = /^([\w@][\w@./-]{0,100}[: ][a-z][\w:-]{0,40}):(?: |$)/;
/** What only these two print: a task's start, and pnpm's word on its end. */
const ANNOUNCED =
  /^(\S{1,140}): cache (?:miss|hit|bypass)|^(\S{1,100} [\w:-]{1,40})\$ |^(?![A-Z])(\S{1,100} [a-z][\w:-]{0,40}): (?:Done|Failed)$/;
/** For where `tail` or `grep` has taken the announcement. */
const USUAL = /^(?:[@a-z][\w@/-]*:|[\w.-]+\/[\w./-]+ )(?:test|e2e|build|lint|check|type-?check)(?:[:-][\w:-]+)?$/;
const TASK_FAILED = /^ ?ERROR +run failed|^Failed: +\S+#\S|ERR_PNPM_RECURSIVE_(?:RUN_FIRST_)?FAIL/;

/** The lines as their programs printed them. Tasks run side by side, so each one's lines are brought together. */
export function withoutPrefixes(lines: string[]): string[] {
  const prefixes = lines.map((line) => PREFIX.exec(line)?.[1]);
  if (!prefixes.some(Boolean)) return lines;
  const announced = new Set(lines.flatMap((line) => ANNOUNCED.exec(line)?.slice(1) ?? []));
  const tasks = new Map<string, string[]>();
  const parts: string[][] = [];
  for (const [index, line] of lines.entries()) {
    const prefix = prefixes[index];
    if (!prefix || !(tasks.has(prefix) || announced.has(prefix) || USUAL.test(prefix))) {
      parts.push([line]);
      continue;
    }
    const task = tasks.get(prefix) ?? [];
    if (task.push(line.slice(prefix.length + 2)) === 1) parts.push(task);
    tasks.set(prefix, task);
  }
  return tasks.size > 0 ? parts.flat() : lines;
}

/** One package's passing tests do not make up for another's failed task, which a pipe would hide. */
export const hasFailedTask = (lines: string[]): boolean => lines.slice(-40).some((line) => TASK_FAILED.test(line));
