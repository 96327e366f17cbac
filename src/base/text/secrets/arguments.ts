import { kindOfName, mayNameSecret } from './named.ts';
import { bareAt, quotedAt, type Span, standsIn } from './spans.ts';

/** Further words of the same command, over continued lines too. */
const WORDS = String.raw`(?:[^\n|;&]|\\\n){0,400}?`;

const after = (programs: string[], option: string): { programs: string[]; option: string } => ({ programs, option });

/** Each match ends where a password starts. One that ends in an empty group has `user:` in front of the password. */
const RULES = [
  after(['mysql', 'mariadb', '7z'], String.raw` -p(?=[^\s-])`),
  after(['sshpass'], String.raw`(?<=sshpass(?: -[^p ]\S{0,40}){0,3}) -p *`),
  after(
    [
      'docker login',
      'podman login',
      'buildah login',
      'skopeo login',
      'registry login',
      'oc login',
      'az login',
      'cf login',
      'mongo',
      'twine',
    ],
    String.raw` -p[ =]*(?!\d+:\d)`,
  ),
  after(['redis-cli', 'valkey-cli'], ' -a +'),
  after(['sqlcmd', 'bcp ', 'mosquitto_', 'zip '], ' -P *'),
  after(['ldap'], ' -w +'),
  after(['openssl'], ' (?:-k +|-pass(?:in|out|word)? +["\']?pass:)'),
  after(['keytool', 'jarsigner'], ' -(?:src|dest)?storepass +'),
  after(['keytool', 'jarsigner'], ' -(?:src|dest)?keypass +'),
  after(['htpasswd'], String.raw` -\w{0,5}b\w{0,5} +\S{1,200} +\S{1,100} +`),
  after(['gh secret set'], ' (?:-b|--body)[ =]+'),
  after(['curl', 'smbclient'], ' (?:-[A-Za-z]{0,5}[uU] *|--(?:proxy-)?user[ =]+)()'),
  after(['http ', 'https '], ' (?:-a|--auth)[ =]+()'),
];

/** `--password X`, `ENV DB_PASSWORD X`, `aws configure set aws_secret_access_key X`. */
const NAMED = /(?:(?<![\w-])--|\b(?:ENV|setenv|setx|set -g?x|config(?:ure)? set) +)([\w./:-]{2,80})(?: +|=)/g;
/** `echo X | docker login --password-stdin`, and the same for `sudo -S` and `chpasswd`. */
const PIPED =
  /\b(?:echo|printf) +(?:-n +|["']?%s["']? +)?(?=[^\n|]{1,300}\|[^\n|]{0,200}(?:--password-stdin|--with-token|sudo -S|chpasswd|secret (?:set|put)))/g;
const PROSE = /^(?:-|(?:and|or|is|to|the|for|flag|option|string|value|[A-Z_]+)[.,]?$)/;

function wordAt(text: string, at: number): Span {
  const [start, end] = bareAt(text, at);
  return quotedAt(text, at) ?? [start, text[end - 1] === ';' ? end - 1 : end];
}

/** Passwords on command lines. */
export function argumentsIn(text: string): Span[] {
  const spans: Span[] = [];
  if (text.includes(' -')) {
    for (const { programs, option } of RULES) {
      if (!programs.some((program) => text.includes(program))) continue;
      const pattern = new RegExp(String.raw`\b(?:${programs.join('|')})${WORDS}${option}`, 'g');
      for (const { index, 0: whole, 1: login } of text.matchAll(pattern)) {
        const [start, end] = wordAt(text, index + whole.length);
        const colon = login === undefined ? -1 : text.slice(start, end).search(/[:%]/);
        if (login !== undefined && colon < 0) continue;
        spans.push(
          quotedAt(text, start + colon + 1) && start + colon + 1 === end && colon >= 0
            ? wordAt(text, end)
            : [start + colon + 1, end],
        );
      }
    }
  }
  if (mayNameSecret(text) && (text.includes('--') || text.includes('set') || text.includes('ENV '))) {
    for (const { index, 0: whole, 1: name = '' } of text.matchAll(NAMED)) {
      if (!kindOfName(name.replace(/[/:]/g, '_')) || /^(?:no|with|ask)-/.test(name)) continue;
      // A CSS variable or a word of prose is followed by no argument.
      const span = wordAt(text, index + whole.length);
      if (span[1] - span[0] >= 3 && !PROSE.test(text.slice(...span))) spans.push(span);
    }
  }
  if (text.includes('|') && (text.includes('echo ') || text.includes('printf ')))
    for (const { index, 0: whole } of text.matchAll(PIPED)) spans.push(wordAt(text, index + whole.length));
  return spans.filter((span) => !standsIn(text.slice(...span)));
}
