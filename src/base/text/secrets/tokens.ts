import SECRETLINT from './secretlint.json';
import { type Rule, type Span, spansOf, standsIn } from './spans.ts';

/** What secretlint lacks, and the commonest tokens at any length: a log or an agent often cuts one short. */
const MORE: Rule[] = [
  {
    starts: ['PRIVATE KEY'],
    pattern: /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z\d ]{0,50}-----|$)/g,
  },
  { starts: ['PuTTY-User'], pattern: /PuTTY-User-Key-File-\d: [\s\S]*?(?:Private-MAC: \w*|$)/g },
  // PEM in base64, as Kubernetes keeps it.
  { starts: ['LS0tLS1CRUdJTi'], pattern: /LS0tLS1CRUdJTi[A-Za-z\d+/=]{40,}/g },
  { starts: ['AGE-SECRET-KEY-'], pattern: /AGE-SECRET-KEY-1[A-Z\d]{20,}/g },
  {
    starts: ['sk-', 'k_live_', 'k_test_'],
    pattern: /(?:\b|(?<=\\n))(?:(?:sk|rk|pk)[-_](?:ant-|proj-|live_|test_|or-)[\w-]{16,}|sk-[A-Za-z\d]{20,})/g,
  },
  {
    starts: [
      'ghp_',
      'gho_',
      'ghu_',
      'ghs_',
      'ghr_',
      '_pat_',
      'glpat-',
      'npm_',
      'hf_',
      'xox',
      'pypi-',
      'whsec_',
      'ya29.',
      'SG.',
      'GOCSPX-',
      'tskey-',
      'sbp_',
      'sb_secret_',
      'dop_v1_',
      'xai-',
      'sntry',
    ],
    pattern:
      /(?:\b|(?<=\\n))(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abeprs]-|pypi-|whsec_|ya29\.|SG\.|GOCSPX-|tskey-|sbp_|sb_secret_|dop_v1_|xai-|sntry[su]_)(?=[\w.-]{0,40}\d)[\w.-]{20,}/g,
  },
  { starts: ['AIza'], pattern: /\bAIza[\w-]{30,}/g },
  { starts: ['eyJ'], pattern: /(?:(?<![\w-])|(?<=\\n))eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g },
  {
    starts: ['hooks.slack', '/api/webhooks/', 'api.telegram'],
    pattern:
      /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]{12,}/g,
  },
  // A password may hold an `@` itself, so the last one ends it.
  { starts: ['://'], pattern: /(:\/\/[^\s:/@"']{0,100}:)(?!\d{1,5}[/?#,])[^\s/"']{1,200}(?=@[\w[$])/g },
  { starts: ['://'], pattern: /(:\/\/)(?=[a-z]{0,40}\d)[A-Za-z\d]{20,200}(?=@)/g },
  {
    starts: ['sig=', 'Signature=', '?key=', '&key='],
    pattern: /([?&](?:sig|key|(?:X-\w{3,4}-)?Signature)=)[\w%+/=-]{16,}/g,
  },
  { starts: ['earer '], pattern: /(\b[Bb]earer +)(?=[\w.~+/=-]{0,60}[\d=])[\w.~+/=-]{8,}/g },
  {
    starts: ['uthorization'],
    pattern:
      /(uthorization\\?["']?: {0,4}\\?["']?(?:(?:basic|bearer|token|bot|api-?key) {1,4}|(?=[\w.~+/=-]{0,60}\d)))[\w.~+/=:-]{8,}/gi,
  },
  { starts: ['ookie: '], pattern: /(\b[Cc]ookie: )(?=[\w.-]{1,80}=)[^\n"'\\]{8,}/g },
];

const STARTS = [...SECRETLINT, ...MORE].flatMap(({ starts }) => starts);
const ANY_START = new RegExp(STARTS.map((start) => start.replace(/[.?]/g, '\\$&')).join('|'));
const RULES_OF_SECRETLINT = SECRETLINT.map(({ starts, source, flags }) => ({
  starts,
  pattern: new RegExp(source, flags),
}));

const startsIn = (text: string): string[] =>
  ANY_START.test(text) ? STARTS.filter((start) => text.includes(start)) : [];

/** Secrets that their own shape gives away. */
export function tokensIn(text: string): Span[] {
  const present = startsIn(text);
  if (present.length === 0) return [];
  const applies = ({ starts }: { starts: string[] }): boolean => starts.some((start) => present.includes(start));
  const theirs = RULES_OF_SECRETLINT.filter(applies).flatMap(({ pattern }) =>
    Array.from(text.matchAll(pattern), ({ index, 0: whole }): Span => [index, index + whole.length]),
  );
  const ours = MORE.filter(applies).flatMap(({ pattern }) => spansOf(text, pattern));
  return [...theirs, ...ours, ...keyEndsIn(text)].filter((span) => !standsIn(text.slice(...span)));
}

const KEY_LINE = /^(?:\s*\d+[\t→:])?\s*[A-Za-z\d+/=]+\r?$/;

/** The last lines of a private key, read without its first. */
function keyEndsIn(text: string): Span[] {
  const end = text.indexOf(' PRIVATE KEY-----');
  const lines = text.slice(0, Math.max(0, end)).split('\n');
  const last = lines.pop() ?? '';
  if (!last.includes('-----END')) return [];
  const body = lines.slice(lines.findLastIndex((line) => line.length > 100 || !KEY_LINE.test(line)) + 1).join('\n');
  const bodyEnd = end - last.length - 1;
  return body ? [[bodyEnd - body.length, bodyEnd]] : [];
}
