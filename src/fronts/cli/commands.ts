import type { Command } from 'commander';

type Entry = { summary: string; hidden?: boolean; load(): Promise<{ define(command: Command): void }> };

export const COMMANDS: Record<string, Entry> = {
  init: { summary: 'Install the hooks that watch your agents', load: () => import('./commands/init.ts') },
  doctor: { summary: 'Prove that the hooks fire, and show any faults', load: () => import('./commands/doctor.ts') },
  uninstall: { summary: 'Remove what init added', load: () => import('./commands/uninstall.ts') },
  scan: { summary: 'Show where saved sessions dug', load: () => import('./commands/scan.ts') },
  status: { summary: 'Show the latest live session in this folder', load: () => import('./commands/status.ts') },
  allow: { summary: 'Say that a finding is intended', load: () => import('./commands/allow.ts') },
  pause: { summary: 'Stop watching this project', load: () => import('./commands/pause.ts') },
  resume: { summary: 'Watch this project again', load: () => import('./commands/resume.ts') },
  trust: {
    summary: 'Approve what the settings file of this project runs or contacts',
    load: () => import('./commands/trust.ts'),
  },
  diff: {
    summary: 'Find weakened tests and silenced checks in the work tree',
    load: () => import('./commands/diff.ts'),
  },
  verify: { summary: 'Run the original tests on the new code', load: () => import('./commands/verify.ts') },
  flaky: {
    summary: 'Rerun tests on frozen files and point at likely causes',
    load: () => import('./commands/flaky.ts'),
  },
  guard: {
    summary: 'Say what a shell command would destroy, without running it',
    load: () => import('./commands/guard.ts'),
  },
  calm: { summary: 'Say a prompt matter-of-factly', load: () => import('./commands/calm.ts') },
  rewind: {
    summary: 'Take files and conversation back to just before a step',
    load: () => import('./commands/rewind.ts'),
  },
  undo: {
    summary: 'Take back the last change that stopdigging made to the files',
    load: () => import('./commands/undo.ts'),
  },
  plan: {
    summary: 'Write the prerequisites and a plan, before the agent starts',
    load: () => import('./commands/plan.ts'),
  },
  try: { summary: 'Measure whether the latest change earns its place', load: () => import('./commands/try.ts') },
  prune: {
    summary: 'Measure every change since a base, and cut what does nothing',
    load: () => import('./commands/prune.ts'),
  },
  map: { summary: 'Draft, check or review the algorithm map', load: () => import('./commands/map.ts') },
  ui: { summary: 'Open the web view', load: () => import('./commands/ui.ts') },
  mcp: { summary: 'Serve the tools for agents over MCP, on stdio', load: () => import('./commands/mcp.ts') },
  plugin: { summary: "Answer an agent's plugin", hidden: true, load: () => import('./commands/plugin.ts') },
};
