import { bareAt, hint, MARK, quotedAt, type Span, standsIn } from './spans.ts';

const PASSWORD = /(?:passw(?:or)?d|passphrase|secret|_(?:pass|pwd?))$/;
const TOKEN =
  /(?:token|credentials?|(?:api|access|private|secret|signing|account|encryption|master|license|auth|subscription)_?key|client_key|(?:^|_)auth)$/;
/** Endings that leave a name a secret's: `token_prod` is one, unlike `token_file` or `token_length`. */
const QUALIFIER = /(?:_(?:base|value|data|b64|base64|hex|prod|production|live|staging|dev|test|old|new|v?\d+))+$|\d+$/;
/** Keys that are not secrets. Any other `_KEY` in capitals is taken for a service's API key. */
const ORDINARY_KEY =
  /(?:storage|cache|sort|primary|foreign|partition|query|public|index|state|meta|context|config|settings?|theme|row|hash|id|cookie|header)_key$/;

/** After a `password` name any value is secret. A `token` name is less sure, as code uses it for other things too. */
export function kindOfName(name: string): 'password' | 'token' | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toLowerCase()
    .replace(QUALIFIER, '');
  const isCapitals = name === name.toUpperCase();
  if (
    PASSWORD.test(words) &&
    !/(?:^|_)(?:is|has|should|must|first|second|last|one|all|tests?)_(?:pass|secret)$/.test(words)
  )
    return 'password';
  if (TOKEN.test(words) || words === 'pass' || words === 'pwd' || words === 'private_key_id') return 'token';
  return isCapitals && /_(?:key|salt|pat)$/.test(words) && !ORDINARY_KEY.test(words) ? 'token' : undefined;
}

export const mayNameSecret = hint('secret token pass pw key credential auth salt _pat identified');
/** The end of a name, and what joins it to its value: `=`, `:`, a type, or the like in XML, Kubernetes and PHP. */
const ASSIGNMENT =
  /((?:secret|token|pass|pw|key|credential|auth|salt|_pat)[\w.-]{0,24})(\\{0,3}["']?\]?(?:: ?&?(?:str|string) ?=|[ \t]{0,30}(?::=|=>|\?=|=(?![=~])|:(?!:))|\r?\n[ \t]{1,40}value:|>(?=[^<\n]{1,200}<\/)|["'],(?= ?["']))[ \t]{0,30})/gi;
const NAME_START = /[\w.-]*$/;
const NO_VALUE =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|text|bytes|int|number|bool|boolean|any|unknown|required|optional|include|omit|same-origin|read|write|inherit|await|new|not|set|unset|missing|present|empty|hidden|pass(?:ed)?|fail(?:ed)?|ok|\d{1,3})$/i;
/** A call, an index, a member or a type. */
const CODE = /^[&*!]?[A-Za-z_$][\w$]*(?:!?[([<]|\??\.[A-Za-z_]|::|->)|^[([{<>|=/~]|^\.\.?\//;
const NAME_OR_VERSION = /^(?:[A-Z]+(?:_[A-Z]+)+|[~^]?\d+\.\d+\.\d+(?:-[\w.]+)?)$/;
const BLOCK = /[|>][+-]?\r?\n(([ \t]{1,40})[^\n]+(?:\n\2[^\n]+){0,200})/y;
const STATEMENT =
  /((?:\bidentified (?:with \w{1,40} )?by|\b(?:with|encrypted|login|user \S{1,64}) password) {1,4})(?=['"\\])|(\blogin \S{1,100}\s{1,9}password {1,4}(?=\S+$))/gim;

/** A word that nobody would give to a variable. */
const looksRandom = (value: string): boolean =>
  value.length >= 7 && /[A-Za-z]/.test(value) && /\d[^\d]|\d{3}|[!@#%^+/]/.test(value);

/** Values whose name says that they are secret. */
export function namedIn(text: string): Span[] {
  if (!mayNameSecret(text)) return [];
  const spans: Span[] = [];
  let covered = 0;
  for (const { index, 0: whole, 1: ending = '', 2: joint = '' } of text.matchAll(ASSIGNMENT)) {
    if (index < covered) continue;
    const before = text.slice(Math.max(0, index - 48), index).replace(/\\[nt]/g, '\n');
    const start = NAME_START.exec(before)?.[0] ?? '';
    const span = valueAt(
      text,
      index + whole.length,
      start + ending,
      joint,
      before.slice(0, before.length - start.length),
    );
    if (!span || standsIn(text.slice(...span)) || NO_VALUE.test(text.slice(...span))) continue;
    spans.push(span);
    covered = span[1];
  }
  if (!/identified|password /i.test(text)) return spans;
  for (const { index, 0: whole } of text.matchAll(STATEMENT)) {
    const span = quotedAt(text, index + whole.length) ?? bareAt(text, index + whole.length);
    if (!standsIn(text.slice(...span))) spans.push(span);
  }
  return spans;
}

function valueAt(text: string, at: number, name: string, joint: string, before: string): Span | undefined {
  const kind = kindOfName(name);
  if (!kind) return undefined;
  const isVariable = name === name.toUpperCase() && (name.includes('_') || joint === '=') && !name.endsWith('PWD');
  const isSure = kind === 'password' || isVariable;
  // Two strings side by side are a list, unless they are a call's first arguments.
  if (joint.includes(',') && !(isVariable && /(?:define|setenv|setdefault|putenv|get(?:env)?)\( ?["']$/i.test(before)))
    return undefined;
  const quoted = quotedAt(text, at);
  if (quoted) return isQuotedSecret(text.slice(...quoted), name, isSure, joint, before) ? quoted : undefined;
  if (joint === '>') return isSure || name.length > 5 ? [at, text.indexOf('<', at)] : undefined;
  BLOCK.lastIndex = at;
  const block = BLOCK.exec(text);
  if (block) return [BLOCK.lastIndex - (block[1] ?? '').trimStart().length, BLOCK.lastIndex];
  return bareValue(text, at, { name, joint, before, isSure, isVariable });
}

function isQuotedSecret(value: string, name: string, isSure: boolean, joint: string, before: string): boolean {
  // In `print("password: ", x)` the quote closes a string.
  const closes = /^(?:[,;)]|\s*[+.|%] )|^\s*$/.test(value) || (value.startsWith(' ') && !/["']/.test(joint));
  if (closes || before.endsWith('? ') || NAME_OR_VERSION.test(value)) return false;
  if (isSure) return value.length >= 3;
  return /^(?:pass|auth|pwd)$/i.test(name) || /\s/.test(value)
    ? looksRandom(value) && value[0] !== '/'
    : value.length >= 6;
}

type Setting = { name: string; joint: string; before: string; isSure: boolean; isVariable: boolean };

/** Unquoted, it must look like a setting rather than code or prose: `token = next_token()` is no secret. */
function bareValue(text: string, at: number, { name, joint, before, isSure, isVariable }: Setting): Span | undefined {
  const word = text.slice(...bareAt(text, at));
  if (word.startsWith(MARK) || (name === 'PASS' && joint !== '=') || (/^(?:OLD)?PWD$/.test(name) && word[0] === '/'))
    return undefined;
  if (isVariable && joint === '=')
    return word.length < 4 || /^[a-z_.]+[([]|^(?:process|os|env|settings)\./.test(word)
      ? undefined
      : [at, at + word.replace(/[;,)]$/, '').length];
  const value = word.replace(/(?:[;&][A-Za-z_ ]{1,30}=.*|[,;)}\]]{1,4})$/, '');
  if (CODE.test(value) && !(value.length > 24 && /^[\w.~+/=-]+$/.test(value) && /\d[A-Za-z]+\d/.test(value)))
    return undefined;
  // A name after the colon of a type or an object, or one that is passed on.
  if (!isVariable && /^[A-Za-z_]+$/.test(value) && kindOfName(value)) return undefined;
  const rest =
    /^[^\n\r"\\]{0,200}/
      .exec(text.slice(at, at + 200))?.[0]
      .replace(/ +#.*/, '')
      .trimEnd() ?? '';
  const startsLine = /(?:^|[\n\t→:"+-]) *$/.test(before) && !/^(?:this|self)\./.test(name);
  const isSetting = isSure && startsLine && !/[,;({]$|[=|]/.test(rest.replace(/=+$/, ''));
  // YAML needs no quotes around several words, but neither does prose.
  if (
    isSetting &&
    (rest === value ? !/^[a-z]+(?:_[a-z]+)+$/.test(value) : joint.includes(':') && !/^[A-Z][a-z]/.test(name))
  )
    return rest.length >= 4 ? [at, at + rest.length] : undefined;
  const inAddress = joint === '=' && /[?&;]$|(?:-D|["'=] ?|\w )$/.test(before) && !/[,)]$/.test(word);
  return looksRandom(value) || (inAddress && value.length >= (isSure ? 4 : 12)) ? [at, at + value.length] : undefined;
}
