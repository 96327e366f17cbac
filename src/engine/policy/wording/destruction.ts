import type { WordingTable } from './wording.ts';

export const DESTRUCTION_WORDING: WordingTable = {
  'destructive-command': {
    advice:
      'Look for a way that keeps the data, such as a dry run or a test copy. If it has to go, say why and let the user decide.',
    question: 'Should this be destroyed?',
  },
  'destructive-command/files': {
    advice:
      'Leave these files in place, and narrow the command to what can be made again. If they have to go, say why and let the user decide.',
    question: 'Can these files go?',
  },
  'destructive-command/git': {
    advice:
      "This work may be the user's. Undo only your own edits, or keep it on a branch or in a stash. If it has to go, let the user decide.",
    question: 'Can this work be thrown away?',
  },
  'destructive-command/database': {
    advice:
      'Use a test database, or a change that keeps the rows. If the data has to go, say why and let the user decide.',
    question: 'Can this data go?',
  },
  'destructive-command/processes': {
    advice:
      "Other programs go by this name too, and may be the user's. End only what you started, by its id or its port.",
    question: 'Can all of these processes be ended?',
  },
  'destructive-command/unjudged': {
    advice: 'Split it into shorter commands, so that each can be checked.',
    question: 'Should this run unchecked?',
  },
  'rash-deletion/placeholder': {
    advice:
      'The remark would be saved as it stands, and the text that it stands for would be gone. Edit only the lines that change.',
    question: 'Should the rest of this file go?',
  },
  'rash-deletion/shrinking': {
    advice:
      'Writing a file replaces all of it. If the old text was meant to stay, put it back and edit only the lines that change.',
    question: 'Should the rest of this file go?',
  },
  'destructive-command/watchdog': {
    advice:
      "The watchdog's settings, hooks and approvals are the user's to change. If a finding is in the way, tell the user which one and why.",
    question: 'Should the agent change its own watchdog?',
  },
  'rash-deletion': {
    advice:
      'Read each file and check what uses it. Then list what you propose to delete, with a reason for each, and let the user choose.',
    question: 'Should these files be deleted unread?',
  },
  'rash-deletion/protected': {
    advice: 'This file records what the project is meant to be. Keep it, and propose any change to it to the user.',
    question: 'Can this file go?',
  },
};
