import { namesSecretFile } from './files.ts';
import { looksSecret } from './known.ts';
import { hint, MARK, type Span } from './spans.ts';
import { pipelinesOf, programsOf, unquoted, type Word } from './words.ts';

export type Exposure = {
  /** Its output may hold what a secret file or the environment holds. */
  shows: boolean;
  /** The parts of its text that go into such a file, or are looked for in one. */
  spans: Span[];
};

/** Commands that take a file's name but never print its content. */
const BLIND =
  /^(?:ls|test|\[\[?|stat|file|rm|mv|cp|ln|touch|chmod|chown|mkdir|wc|du|find|echo|printf|cd|scp|rsync|tar|zip|ssh-add|gh|git (?:add|rm|mv|status|commit|check-ignore|ls-files|checkout|restore|reset|clean|update-index))$/;
const FILTER = /^(?:head|tail|sort|e?grep|uniq|true)$/;
const RUNS_CODE =
  /^(?:python[\d.]*|node|bun|deno|tsx|ruby|perl|php|(?:ba|z)?sh|pwsh|powershell|eval|ssh|docker|podman|kubectl|uv|poetry|patch|apply_?patch|git apply)$/;
const EDITS = /^(?:tee|sponge|dd|ed|ex|(?:set|add)-content|out-file|patch|apply_?patch|git apply)$/;
const CODE_WRITES = /write|append|set_key|["'][wa]\+?["']|(?<![=2-])>(?!&)|sed -i|\btee\b/i;
const HANDED = /^(?:--env[-_]file\S*|--exclude\S*|--(?:ssl-?)?(?:key|cert|cacert|kubeconfig)\S*|[A-Z_]+=.*)$/;
const PRINTS_VARIABLES =
  /\b(?:echo|printf)\b[^\n;|&]{0,300}\$\{?[A-Za-z_]|\b(?:environ|getenv|process\.env|ENV\[)|set -[a-z]*x/;
const DUMPS =
  /^(?:(?:docker|podman|kubectl|ssh|dotenv|direnv|railway|uv) .*)?(?:\bprintenv\b.*|(?:^| )env(?: -0)?)$|^(?:set|export(?: -p)?|declare -[px]+)$|^(?:gci|dir|get-childitem) env:|^(?:gh auth token|gcloud auth print-|heroku config\b|docker[ -]compose .*\bconfig$|kubectl get secrets? .*-o|aws secretsmanager get-|vault (?:kv get|read)|op read)/i;
const mayExpose = hint(
  'env key secret cred pass id_ .p .jks .kdbx .* .e .ssh .aws .gnupg .docker .n _netrc .my .dev .s3 tfstate account vault kube hosts token config set export declare read',
);

/** Within code, `host.env` and `item.key` are members, unless they are quoted or handed to a program. */
function codeNamesSecretFile(code: string): boolean {
  for (const { index, 0: word } of code.matchAll(/[\w./*~-]+/g)) {
    const before = code.slice(Math.max(0, index - 12), index);
    const isPlain = word.includes('/') || (word.startsWith('.') && !/[)\]?]$/.test(before));
    if ((isPlain || /(?:["'`]|(?<![=-])> ?|cat |File: )$/.test(before)) && namesSecretFile(word)) return true;
  }
  return false;
}

const isPath = ({ text, role }: Word): boolean =>
  role !== 'input' &&
  !/\s(?!.*\/)/.test(text.slice(0, 400)) &&
  // In quotes, `.*` is a regular expression.
  namesSecretFile((text === '.*' ? '.env' : unquoted(text)).replace(/^(?:-*\w[\w-]*=|[\w~^]{2,}:|[@<])/, ''));

/** Quotes stay, so that the command still reads as one. */
function inside({ text, span: [start, end] }: Word): Span {
  const name = /^["']?(?:[A-Z_][A-Z\d_]*=(?=[^"'=]))?/.exec(text)?.[0].length ?? 0;
  return [start + name, /^["']/.test(text) && text.at(-1) === text[0] ? end - 1 : end];
}

/** `loads`: a program is handed the file, and then prints what it likes. */
type Use = 'none' | 'loads' | 'shows' | 'writes' | 'writes-and-shows';

const substitutionsIn = ({ text }: Word): string => text.match(/\$\([^\n()]{1,300}\)/g)?.join(' ') ?? '';

function useOf(words: Word[], named: Set<Word>): Use {
  const programs = programsOf(words);
  const runs = (pattern: RegExp): boolean => programs.some((name) => pattern.test(name));
  const code = runs(RUNS_CODE) ? words.filter(({ text }) => /[\s(]/.test(text) && codeNamesSecretFile(text)) : [];
  const substitutes = words.some((word) => word.text.startsWith('"') && codeNamesSecretFile(substitutionsIn(word)));
  if (named.size + code.length === 0) return substitutes ? 'shows' : 'none';
  const has = (pattern: RegExp): boolean => words.some(({ text }) => pattern.test(text));
  if (runs(EDITS) || has(/^set$/) || code.some(({ text }) => CODE_WRITES.test(text))) return 'writes-and-shows';
  if ([...named].some(({ role }) => role === 'target')) return 'writes';
  if (runs(/^(?:g?sed|perl|yq)$/) && has(/^-\w*i|^--in-place/)) return 'writes';
  if (code.length) return 'shows';
  // For grep, `-i` takes no file.
  const option = runs(/^(?:ssh|scp|sftp)$/) ? /^-i$/ : HANDED;
  const isHanded = (word: Word, index: number): boolean =>
    !named.has(word) || HANDED.test(word.text) || option.test(words[index - 1]?.text ?? '');
  if (/^(?:source|\.|export|dotenv|env)$/.test(programs[0] ?? '') || (programs.length && words.every(isHanded)))
    return 'loads';
  return isBlind(programs, words) ? 'none' : 'shows';
}

/** What a shell command does with secret files, and with the environment. */
export function exposureOf(command: string): Exposure {
  if (!mayExpose(command)) return { shows: false, spans: [] };
  const pipelines = pipelinesOf(command).map((words) => {
    const named = new Set(words.filter(isPath));
    const data = words.filter(
      (word) => (word.role === 'argument' || word.role === 'input') && !named.has(word) && !/^-[\w-]*$/.test(word.text),
    );
    return { words, data, use: useOf(words, named), program: programsOf(words)[0] };
  });
  const writers = pipelines.filter(({ use }) => use.startsWith('writes'));
  // As in `{ echo A=1; echo B=2; } > .env`.
  const groupWrites = writers.some(({ program }) => program === undefined || /^(?:done|fi)$/.test(program));
  const hidden = pipelines.flatMap(({ data, use, program = '' }) => {
    if (use.startsWith('writes') || (groupWrites && /^(?:echo|printf|cat)$/.test(program))) return data;
    // What is written may be put in a variable first.
    const isSetFirst = (text: string): boolean => writers.length > 0 && /^["']?\w+=/.test(text);
    return data.filter(({ text }) => isSetFirst(text) || (use === 'shows' && looksSecret(unquoted(text))));
  });
  const uses = pipelines.map(({ use, words }) => (dumpsEnvironment(words) ? 'shows' : use));
  return {
    shows: uses.some((use) => use.endsWith('shows')) || (uses.includes('loads') && PRINTS_VARIABLES.test(command)),
    spans: hidden.map(inside).filter(([start]) => !command.startsWith(MARK, start)),
  };
}

const isBlind = ([first = '', ...rest]: string[], words: Word[]): boolean =>
  BLIND.test(first) &&
  rest.every((name) => BLIND.test(name) || FILTER.test(name)) &&
  !words.some(({ text }) => /^(?:-exec(?:dir)?|xargs|\/dev\/stdout)$|\$\(|\$$/.test(text));

function dumpsEnvironment(words: Word[]): boolean {
  const starts = words.flatMap(({ role }, index) => (role === 'program' ? index : []));
  return starts.some((start, index) => {
    const own = words.slice(start, starts[index + 1]).filter(({ role }) => role !== 'target' && role !== 'input');
    return DUMPS.test(
      own
        .map(({ text }) => unquoted(text))
        .join(' ')
        .slice(0, 300),
    );
  });
}
