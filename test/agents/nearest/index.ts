// Where an agent cannot do what a story asks, the story of the nearest thing that it can.
import { STORIES, type Story } from '../stories.ts';
import { COPILOT_CLI } from './copilot-cli.ts';
import { PI } from './pi.ts';

const NEAREST: Record<string, Record<string, Partial<Story>>> = { 'Copilot CLI': COPILOT_CLI, pi: PI };

export const storyOf = (driver: string, title: string): Story => ({ ...STORIES[title], ...NEAREST[driver]?.[title] });
