// One table of ours in a TOML file, between marker comments. `table` is its text, header first.
import { parse, TomlError } from 'smol-toml';
import { asObject } from '../../base/text/json.ts';

const [START, END] = ['# stopdigging: start', '# stopdigging: end'];
const HEADER = /^\s*\[\[?\s*([^\]]{1,500})\]/;

const nameOf = (table: string): string => HEADER.exec(table)?.[1]?.trim() ?? '';

function tableIn(text: string, name: string): unknown {
  try {
    return name.split('.').reduce<unknown>((value, key) => asObject(value)[key], parse(text));
  } catch (error) {
    throw error instanceof TomlError ? new Error(`not valid TOML at line ${error.line}`) : error;
  }
}

export function blockStanding(text: string, table: string): 'present' | 'outdated' | 'absent' | 'taken' {
  const found = tableIn(text, nameOf(table));
  if (!text.includes(START)) return found === undefined ? 'absent' : 'taken';
  const wanted = Object.entries(asObject(tableIn(table, nameOf(table))));
  return wanted.every(([key, value]) => JSON.stringify(asObject(found)[key]) === JSON.stringify(value))
    ? 'present'
    : 'outdated';
}

/** An agent adds its own tables ahead of a file's last comment, which is between our markers. Those stay. */
export function removeBlock(text: string, table: string): string {
  if (!text.includes(START)) return text;
  const name = nameOf(table);
  let [kept, inOurs] = ['', false];
  for (const line of text.split(/(?<=\n)/)) {
    const [bare, header] = [line.trim(), nameOf(line)];
    if (header) inOurs = header === name || header.startsWith(`${name}.`);
    if (bare === START) kept = kept.replace(/\r?\n$/, '');
    if (bare === START || bare === END) inOurs = false;
    else if (!inOurs || bare.startsWith('#')) kept += (kept && !kept.endsWith('\n') ? '\n' : '') + line;
  }
  return kept;
}

export function addBlock(text: string, table: string): string {
  const rest = removeBlock(text, table);
  const added =
    rest + `${rest ? '\n' : ''}${START}\n${table}\n${END}\n`.replaceAll('\n', rest.includes('\r\n') ? '\r\n' : '\n');
  try {
    parse(added);
  } catch {
    throw new Error(`[${nameOf(table)}] cannot be added, as its parent is written on one line`);
  }
  return added;
}
