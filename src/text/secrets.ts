const MARK = '[redacted]';
const SECRET_NAME =
  '(?:secret|token|passw(?:or)?d|passphrase|pwd|api[_-]?key|(?:access|private|secret|signing|account)[_-]?key|credentials?)';

/** Each pattern's first group is kept, and the rest of the match goes. */
const PATTERNS: RegExp[] = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g,
  /()\b(?:sk|rk|pk)[-_](?:ant-|proj-|live_|test_|or-)[\w-]{16,}|\bsk-[A-Za-z0-9]{20,}/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abeprs]-|pypi-|whsec_|ya29\.|SG\.)(?=[\w.-]{0,40}\d)[\w.-]{20,}/g,
  /()\b(?:(?:AKIA|ASIA)[0-9A-Z]{16}\b|AIza[\w-]{30,})/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{12,}/g,
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /(\b(?:bearer|authorization["']?: *["']?(?:basic|token)) +)(?=[\w.~+/=-]{0,60}[\d=])[\w.~+/=-]{8,}/gi,
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user) +["']?[^\s:"']{1,80}:)[^\s"'$]+/g,
  /(\bmysql(?:dump|admin)?\b[^\n]{0,200}? -p)[^\s$]+/g,
  new RegExp(String.raw`(--${SECRET_NAME}[ =]["']?)(?![$<-])[^\s"']{4,}`, 'gi'),
  new RegExp(String.raw`(${SECRET_NAME}\\?["']? ?[:=] ?\\?["'])(?![$<{])[^\s"'\\]{6,}`, 'gi'),
  // Unquoted, it must look like a setting or a key rather than code: `token = next_token()` is no secret.
  /((?:SECRET|TOKEN|PASSW(?:OR)?D|_PASS|_KEY|APIKEY)(?:_[A-Z]{1,20})?=)(?![$<"'[])\S{4,}/g,
  new RegExp(String.raw`(${SECRET_NAME} ?[:=] ?)(?=[\w.~+/=-]{0,60}\d)[\w.~+/=!@#%-]{7,}(?![\w(.[])`, 'gi'),
];

/** One cheap test spares most text the patterns. */
const HINT =
  /key|secret|token|pass|pwd|credential|bearer|authorization|:\/\/|eyJ|AKIA|ASIA|AIza|[srp]k[-_]|gh[pousr]_|_pat_|glpat|npm_|hf_|xox|pypi-|whsec|ya29|SG\.|curl|mysql|hooks/i;

/** Removes keys, tokens and passwords in their common shapes. A secret with no telling shape or name stays. */
export function redact(text: string): string {
  if (text.length < 8 || !HINT.test(text)) return text;
  return PATTERNS.reduce((rest, pattern) => rest.replace(pattern, `$1${MARK}`), text);
}
