/** What a call does, in no agent's dialect. Paths are as the agent gave them: absolute, or relative to its folder. */
export type Tool =
  /** With `wakes`, each line that it prints starts the agent again. */
  | { kind: 'shell'; command: string; cwd?: string; background?: boolean; wakes?: boolean }
  | { kind: 'edit'; edits: FileEdit[] }
  | { kind: 'read'; path: string; range?: string }
  | { kind: 'search'; query: string }
  /** Waits for, or types into, something that is already running. */
  | { kind: 'poll'; target?: string }
  /** Starts a subagent. */
  | { kind: 'delegate'; task: string }
  /** A reply that the agent's harness could not turn into a call. */
  | { kind: 'malformed' }
  /** A tool of an MCP server. `input` is JSON. */
  | { kind: 'mcp'; server: string; tool: string; input: string }
  /** To-do lists, thinking, the web and the rest. `input` is JSON. */
  | { kind: 'other'; input: string };

/** A patch becomes one `replace` per hunk, with its context lines on both sides. */
export type FileEdit =
  | { op: 'replace'; path: string; old: string; new: string; all?: boolean }
  | { op: 'write'; path: string; content: string }
  /** Adds text after a line; 0 is the top. */
  | { op: 'insert'; path: string; line: number; text: string }
  | { op: 'delete'; path: string }
  | { op: 'move'; path: string; to: string }
  /** The file changes in a way that the call does not spell out. */
  | { op: 'unknown'; path: string };

export function editedPaths(tool: Tool): string[] {
  if (tool.kind !== 'edit') return [];
  return [...new Set(tool.edits.flatMap((edit) => (edit.op === 'move' ? [edit.path, edit.to] : [edit.path])))];
}
