import type { Agent } from '../agent.ts';

export const cline: Agent = {
  name: 'cline',
  title: 'Cline',
  saved: async () => [
    (await import('./saved-sessions.ts')).sessionsFormat,
    (await import('./saved-tasks.ts')).tasksFormat,
  ],
};
