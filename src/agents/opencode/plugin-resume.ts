// OpenCode's terminal UI ignores `--prompt` when it opens an existing session. For a rewound one, the plugin sends it.
import { WINDOWS } from '../../base/system/platform.ts';
import { asArray, asNumber, asObject } from '../../base/text/json.ts';
import { ownCommandLine } from '../live/process.ts';
import { type Client, type Message, messageAfter } from './plugin-api.ts';

/** The slug of the sessions that `rewind` makes. */
export const REWOUND = 'rewound';

export const resumeArgv = (session: string, prompt: string): string[] => [
  'opencode',
  '--session',
  session,
  '--prompt',
  prompt,
];

export async function sendAmendedPrompt(client: Client): Promise<void> {
  if (WINDOWS) return;
  const [, id, text] = / --session (ses_\w+) --prompt ([\s\S]+)/.exec(ownCommandLine()) ?? [];
  if (!id) return;
  const { slug, time } = asObject((await client.session.get({ path: { id } })).data);
  if (slug !== REWOUND) return;
  const messages = asArray((await client.session.messages({ path: { id } })).data) as Message[];
  const latest = messages.findLast(({ info }) => info.role === 'user')?.info;
  // Plugins load again whenever the settings change.
  if ((latest?.time?.created ?? 0) > (asNumber(asObject(time).created) ?? 0)) return;
  await client.session.promptAsync(messageAfter(latest, id, { text }));
}
