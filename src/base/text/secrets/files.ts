/** The one notion of an env or key file: by name, and by content. */

const TEMPLATE = /[._-](?:examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|pub)(?:\.|$)/;
/** `.env.ts` and `id_rsa.md` are about secrets, and hold none. */
const SOURCE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|md)$/;
const NAMES = [
  /^\.env(?:rc)?(?:$|[._~\d-])|.\.env(?:\.[\w-]+)?$|^\.(?:flaskenv|dev\.vars|secrets?)(?:$|\.)/,
  /^[._](?:netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|htpasswd|vault[-_](?:token|pass\w*)|s3cfg|credentials\.json)$/,
  /.\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfstate|tfstate\.backup)$|^id_(?:rsa|dsa|ecdsa|ed25519)/,
  /^(?:credentials|(?:service[-_]?account|client_secret)[\w.-]*)\.json$|^secrets?\.(?:json|toml|ya?ml|tfvars)$|^kubeconfig$/,
];
const FOLDERS =
  /(?:^|\/)(?:\.ssh\/(?!config$|known_hosts|authorized_keys)|\.aws\/(?!config$)|\.gnupg\/|\.kube\/config$|\.docker\/config\.json$|gh\/hosts\.yml$|run\/secrets\/|proc\/\w+\/environ$)/;
const HINT = /env|rc|key|secret|cred|pass|id_|\.[pjk]|tfstate|\.[a-z]+\/|account|vars|cnf|vault|cfg|kube|hosts/;

export function isSecretFile(path: string): boolean {
  const whole = path.slice(-400).replaceAll('\\', '/').toLowerCase();
  if (!HINT.test(whole)) return false;
  const name = whole.slice(whole.lastIndexOf('/') + 1);
  if (TEMPLATE.test(name) || SOURCE.test(name) || /^(?:example|sample|template)\./.test(name)) return false;
  return FOLDERS.test(whole) || NAMES.some((pattern) => pattern.test(name));
}

/** How much of a file's start `isKeyText` needs. A chain of certificates may come before the key. */
export const KEY_FILE_BYTES = 16_384;

const KEY_START =
  /^(?:-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----\r?\n|PuTTY-User-Key-File-\d:|AGE-SECRET-KEY-1)/m;
const KEY_FILE_START = /^\s*(?:#.*\n\s*){0,20}(?:-----BEGIN |Bag Attributes|PuTTY-|AGE-)/;
const KEY_FIELD = /"private_?key" ?: ?"-----BEGIN |"type" ?: ?"(?:service_account|authorized_user)"/i;

/** Whether a whole file is a private key, an account's JSON or a kubeconfig. Source code that quotes one is not. */
export function isKeyText(text: string): boolean {
  const start = text.slice(0, KEY_FILE_BYTES);
  if (!/key|authorized_user/i.test(start)) return false;
  if (/^\s*\{/.test(start)) return KEY_FIELD.test(start) && /"(?:private_?key|refresh_token)"/i.test(start);
  return (KEY_START.test(start) && KEY_FILE_START.test(start)) || /^ {2,8}client-key-data: \S{40}/m.test(start);
}

/** In code these are members, and not files. */
const MEMBER = /^(?:process|import\.meta|os|deno|bun|this|self|rails|c|ctx|context)\.env\b/i;
/** Typical names of secret files, to test a wildcard such as `.e*` against. */
const EXAMPLES = ['.env.local', '.npmrc', '.netrc', 'id_rsa'];

/** For a word of a command or a tool's input, which may be a pattern. */
export function namesSecretFile(word: string): boolean {
  if (word.length > 400 || MEMBER.test(word)) return false;
  if (!/[*?{[]/.test(word)) return isSecretFile(word);
  const braces = /\{([^{}]*)\}/.exec(word);
  if (braces && !word.includes('{', braces.index + 1))
    return (braces[1] ?? '').split(',').some((choice) => namesSecretFile(word.replace(braces[0], () => choice)));
  const name = word.slice(word.lastIndexOf('/') + 1);
  if (/^[\w./*?~-]+$/.test(word) && isSecretFile(word.replace(/^\*|(?<=\/)\*/g, 'a').replace(/[*?]/g, ''))) return true;
  const [head = '', ...rest] = name.split(/[*?[]/);
  if (head)
    return rest.at(-1) === '' && /^(?:\..|id_)/.test(head) && EXAMPLES.some((example) => example.startsWith(head));
  return /^\*\.?(?:env|pem)\*?$/.test(name);
}
