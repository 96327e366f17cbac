import { isCode } from '../../languages/names.ts';
import { parseData } from '../../syntax/parse.ts';
import { type Code, kid, lastName } from '../code.ts';
import { readCode } from '../read-code.ts';

/** One value of a settings file, whatever its format. An item of a list has the list's keys. */
export type Entry = {
  keys: string[];
  value: string;
  line: number;
  /** The places in lists on the way to it, which tell one CI step from the next. */
  route: string;
};

const MAX_ENTRIES = 20_000;

/** The line on which a value stands, for formats whose parser keeps no positions. */
function lineFinder(text: string): (key: string, value: string) => number {
  const lines = text.split('\n');
  let last = 0;
  return (key, value) => {
    const start = value.split('\n', 1)[0]?.slice(0, 40) ?? '';
    const holds = (line: string): boolean => line.includes(start) && (start.length > 5 || line.includes(key));
    for (let ahead = 0; ahead < Math.min(lines.length, 400); ahead++) {
      if (!holds(lines[(last + ahead) % lines.length] ?? '')) continue;
      last = (last + ahead) % lines.length;
      break;
    }
    return last + 1;
  };
}

function flatten(data: unknown, text: string): Entry[] {
  const entries: Entry[] = [];
  const lineOf = lineFinder(text);
  function add(value: unknown, keys: string[], route: string, depth: number): void {
    if (entries.length > MAX_ENTRIES || depth > 30) return;
    if (Array.isArray(value))
      for (const [index, item] of value.entries()) add(item, keys, `${route}/${index}`, depth + 1);
    else if (value && typeof value === 'object')
      for (const [key, item] of Object.entries(value))
        add(item, [...keys, key], `${route}/${key.replaceAll('/', ' ')}`, depth + 1);
    else
      entries.push({ keys, route, value: String(value ?? ''), line: lineOf(keys.at(-1) ?? '', String(value ?? '')) });
  }
  add(data, [], '', 0);
  return entries;
}

function iniEntries(text: string): Entry[] {
  const entries: Entry[] = [];
  let [section, key] = ['', ''];
  text.split('\n').forEach((line, index) => {
    if (/^\s*(?:[#;]|$)/.test(line)) return;
    const header = /^\[(.*)\]/.exec(line);
    const pair = /^([\w.-]+) {0,20}[=:](.*)/.exec(line);
    if (header) section = header[1] ?? '';
    else if (pair) key = pair[1] ?? '';
    const value = header ? '' : (pair?.[2] ?? line).trim();
    if (value)
      entries.push({ keys: [...section.split(':'), key], value, line: index + 1, route: `/${section}/${key}` });
  });
  return entries;
}

function xmlEntries(text: string): Entry[] {
  const entries: Entry[] = [];
  const open: string[] = [];
  let line = 1;
  for (const [whole, closing, tag, rest = '', content = ''] of text.matchAll(
    /<!--[\s\S]{0,20000}?-->[^<]*|<(\/?)([\w.:-]+)([^<>]*)>([^<]*)/g,
  )) {
    if (tag && closing) open.pop();
    else if (tag) {
      const value = content.trim() || (/name="([^"]*)"/.exec(rest)?.[1] ?? '');
      // A plugin is known by its artifact.
      if (tag === 'artifactId' && open.at(-1) === 'plugin') open[open.length - 1] = value;
      else if (value) entries.push({ keys: [...open.slice(-12), tag], value, line, route: '' });
      if (!rest.endsWith('/')) open.push(tag);
    }
    line += whole.split('\n').length - 1;
  }
  return entries;
}

/** Gradle's blocks, as far as `key = value` and `key value` lines go. */
function blockEntries(text: string): Entry[] {
  const open: string[] = [];
  return text.split('\n').flatMap((whole, index) => {
    const line = whole
      .slice(0, 400)
      .replace(/(?:^|\s)\/\/.*/, '')
      .trim();
    const [, key, value] = /^([\w.]+)[ =(]+([^{]+?)\)?$/.exec(line) ?? [];
    if (line.endsWith('{')) open.push(line.slice(0, -1).trim());
    else if (line.startsWith('}')) open.pop();
    return key && value
      ? [
          {
            keys: [...open.slice(-12), ...key.split('.')],
            value: value.replace(/["']/g, ''),
            line: index + 1,
            route: '',
          },
        ]
      : [];
  });
}

function codeEntries(root: Code, text: string): Entry[] {
  const entries: Entry[] = [];
  function add(code: Code, keys: string[]): void {
    if (entries.length > 2000) return;
    if (code.kind === 'field') add(kid(code, 0), [...keys, code.text]);
    else if (code.kind === 'assign') add(kid(code, 1), [lastName(kid(code, 0))]);
    else if (code.kind === 'call' && /^(?:append|extend|push)$/.test(lastName(code)))
      add(kid(code, 1), [lastName(kid(kid(code, 0), 0))]);
    else if (code.kind === 'string' || code.kind === 'number' || /^(?:true|false)$/.test(code.text))
      entries.push({ keys, value: code.text, line: text.slice(0, code.start).split('\n').length, route: '' });
    else for (const part of code.text === '?:' ? code.kids.slice(1) : code.kids) add(part, keys);
  }
  add(root, []);
  return entries;
}

/** Throws where the file is not valid in its format. Makefiles and scripts have no entries. */
export async function readEntries(path: string, text: string): Promise<Entry[]> {
  if (isCode(path)) {
    const read = await readCode(path, text);
    if (!read) throw new Error('it could not be parsed');
    return codeEntries(read.code, text);
  }
  if (/\.(?:ya?ml|jsonc?)$|\.(?:mocha|nyc|c8|tap)rc$/.test(path))
    return flatten(parseData(/^\s*\{/.test(text) || /\.jsonc?$/.test(path) ? 'json' : 'yaml', text), text);
  if (path.endsWith('.toml')) return flatten(parseData('toml', text), text);
  if (path.endsWith('.xml')) return xmlEntries(text);
  if (/\.gradle(?:\.kts)?$/.test(path)) return blockEntries(text);
  return /\.(?:ini|cfg|properties|coveragerc)$/.test(path) ? iniEntries(text) : [];
}
