import { AGENTS } from '../registry.ts';
import { assertFirstRecordFits } from './bytes.ts';
import { type Identity, type SavedFormat, SIGNS } from './format.ts';
import { Glimpse } from './glimpse.ts';

type AgentsFormat = SavedFormat & { agent: string };

const formats = await Promise.all(
  AGENTS.map(async ({ name, saved }) => (await saved()).map((format) => ({ ...format, agent: name }))),
);

/** The first to recognise a file has it. */
export const SAVED_FORMATS: readonly AgentsFormat[] = SIGNS.flatMap((sign) =>
  formats.flat().filter(({ knownBy }) => knownBy === sign),
);

export function formatNamed(name: string): AgentsFormat {
  const format = SAVED_FORMATS.find((known) => known.name === name);
  if (!format) throw new Error(`no saved format is named ${name}`);
  return format;
}

export type Recognised = Identity & { format: string };

/** Undefined where the file is no session. Throws where it cannot be read. */
export function recognise(path: string): Recognised | undefined {
  const glimpse = new Glimpse(path);
  try {
    for (const format of SAVED_FORMATS) {
      const identity = format.identify(glimpse);
      if (identity) return { ...identity, format: format.name };
    }
    assertFirstRecordFits(path);
    return undefined;
  } finally {
    glimpse.close();
  }
}
