import { type ParseError, parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parseDocument } from 'yaml';

// The build makes this a file of its own. Load it through `parseData`.

export type DataFormat = 'json' | 'yaml' | 'toml';

/** Throws where the text is not valid. */
export function parse(format: DataFormat, text: string): unknown {
  if (format === 'toml') return parseToml(text);
  if (format === 'json') {
    const errors: ParseError[] = [];
    const data = parseJson(text, errors, { allowTrailingComma: true });
    if (errors.length) throw new Error('it is not valid JSON');
    return data;
  }
  const document = parseDocument(text, { merge: true, uniqueKeys: false, logLevel: 'error' });
  // The services that read these files forgive an unknown escape.
  const error = document.errors.find(({ code }) => code !== 'BAD_DQ_ESCAPE');
  if (error) throw error;
  return document.toJS();
}
