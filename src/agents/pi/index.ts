import type { Agent } from '../agent.ts';

export const pi: Agent = { name: 'pi', title: 'pi', saved: async () => [] };
