import { fingerprint } from './hash.ts';
import { stripEscapes } from './plain.ts';
import { argumentsIn } from './secrets/arguments.ts';
import { excerptsIn } from './secrets/excerpts.ts';
import { namedIn } from './secrets/named.ts';
import { cutOut, MARK, type Span } from './secrets/spans.ts';
import { tokensIn } from './secrets/tokens.ts';

export { exposureOf } from './secrets/commands.ts';
export { isKeyText, isSecretFile, KEY_FILE_BYTES, namesSecretFile } from './secrets/files.ts';
export { KnownSecrets, looksSecret } from './secrets/known.ts';
export { cutOut, excerptsIn, MARK, type Span };

const STAMP = /[ \n]?#~[a-z\d]{5}\b/g;

/** The parts of a text that are secret by their shape, by the name before them, or by the file that they are quoted from. */
export const secretsIn = (text: string): Span[] =>
  text.length < 8 ? [] : [...tokensIn(text), ...namedIn(text), ...argumentsIn(text), ...excerptsIn(text)];

/** For text that is stored and compared. It keeps the stamps that `stamped` adds. */
export function mask(text: string): string {
  // A colour code in the middle of a key would hide its shape.
  const bare = stripEscapes(text);
  const spans = secretsIn(bare);
  return spans.length ? cutOut(bare, spans) : text;
}

/** For text that is shown or sent. A secret with no telling shape or name stays. */
export const redact = (text: string): string => mask(text.includes('#~') ? text.replace(STAMP, '') : text);

/**
 * Adds a few characters that keep two texts different when only their secrets were, since detectors compare them.
 * They go in a comment, or in JSON after a mark, so that the text still parses.
 */
export function stamped(kept: string, original: string): string {
  if (kept === original) return kept;
  const stamp = `#~${fingerprint(original).slice(-5)}`;
  if (/^[[{]["{[]/.test(kept)) return kept.replace(MARK, MARK + stamp);
  return `${kept}${kept.includes('\n') ? '\n' : ' '}${stamp}`;
}
