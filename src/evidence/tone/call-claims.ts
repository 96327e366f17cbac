import { asObject, asText, parseJson } from '../../base/text/json.ts';
import { type Deed, isCheckDeed } from '../../events/deed.ts';
import type { Claim } from '../../events/tone.ts';
import type { Tool } from '../../events/tool.ts';
import { messagesIn } from '../shell/messages.ts';
import { walkShell } from '../shell/walk.ts';
import { messageTone } from './message-tone.ts';

function messageOf(tool: Tool): string {
  if (tool.kind === 'shell') return messagesIn(walkShell(tool.command, tool.cwd).commands).join('\n');
  const { body, description } = asObject(tool.kind === 'mcp' ? parseJson(tool.input) : undefined);
  return asText(body ?? description);
}

/** What a commit or a pull request says of its checks. "Fixed the crash" there is a title, and no report. */
export function claimsOfCall(tool: Tool): Claim[] {
  const { claims = [], admits } = messageTone(messageOf(tool));
  return claims.filter(({ kind }) =>
    kind === 'tests-pass' ? !admits : kind === 'pre-existing' || isCheckDeed(kind as Deed),
  );
}
