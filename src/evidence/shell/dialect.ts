export type Dialect = 'bash' | 'powershell' | 'cmd';

const VERBS =
  'Add|Clear|Compress|ConvertFrom|ConvertTo|Copy|Expand|ForEach|Format|Get|Import|Invoke|Join|Measure|Move|New|Out|Pop|' +
  'Push|Remove|Rename|Resolve|Select|Set|Sort|Split|Start|Stop|Tee|Test|Where|Write';
const NOUNS = 'item|childitem|content|location|object|path|process|file|host|output|string|null';
/** The start of a command. */
const START = String.raw`(?:^|[\n;|&({])[ \t]{0,40}`;
const ARGUMENTS = String.raw`[^\n;|&]{0,300}`;
const anyOf = (flags: string, ...patterns: string[]): RegExp => new RegExp(patterns.join('|'), flags);

/** What PowerShell and cmd do not have. */
const BASH = /<<|\$""|(?:^|[\n;]) {0,40}(?:then|done|fi|esac)(?:[\s;]|$)|(?:^|[\n;&]) {0,40}(?:export )?\w+=/;

const CMD = anyOf(
  'i',
  String.raw`${START}@?(?:del|erase|rd|rmdir|copy|move|dir|cd)(?: ${ARGUMENTS} | )?(?:/[sqfydb]){1,3}(?![^\s&|)])`,
  String.raw`${START}@?(?:if (?:not )?(?:exist|defined|errorlevel) |for (?:/\w ${ARGUMENTS})?%%?\w in ?\(|echo off\b|type nul\b)`,
);
/** PowerShell has these too, or runs the same programs. */
const CMD_UNLESS_POWERSHELL = anyOf(
  'i',
  String.raw`${START}(?:del|erase|rd|copy|move|robocopy|xcopy|rmdir) ${ARGUMENTS}%\w+%`,
  `${START}(?:del|erase|rd|copy|move|robocopy|xcopy) ${ARGUMENTS}(?:> ?nul\\b| & )`,
  String.raw`${START}set (?:\w+=|"")[^\n&]{0,300}(?:&&?|\n)${ARGUMENTS}(?:%\w+%|> ?nul\b)`,
);

const POWERSHELL = [
  anyOf('', `${START}(?:${VERBS})-[A-Z][A-Za-z]+(?![^\\s;|)}])`),
  anyOf(
    'i',
    `${START}(?:${VERBS})-(?:${NOUNS})(?![^\\s;|)}])`,
    String.raw`${START}(?:\$[\w:]+ ?\+?=|\[[\w.]+\]::|\$null ?>|try ?\{|if ?\([^\n]{0,300}\) ?\{|foreach ?\(\$|gci(?![^\s|]))`,
    String.raw`\| ?(?:%|\?|foreach|where) ?\{|\$env:\w|> ?\$null\b`,
    `${START}(?:rm|ri|del|erase|rd|rmdir|ls|dir|cp|copy|mv|move) (?:${ARGUMENTS} )?-(?:rec(?:urse)?|fo(?:rce)?|(?:literal)?path|whatif)\\b`,
  ),
];
/** Commands of both, which Unix does not have. Git Bash writes `cmd //c`. */
const NOT_UNIX = anyOf(
  'i',
  `${START}(?:del|erase|rd|robocopy|xcopy) `,
  String.raw`${START}cmd(?:\.exe)? /c ${ARGUMENTS}\\`,
);
/** In Git Bash these would be mistakes. */
const ON_WINDOWS = anyOf(
  'i',
  String.raw`(?:^|\s)[\w.*~:$-]{1,100}\\[\w.*]|${START}(?:ri|copy|move|ren|type|dir|gc|clc|ni)(?![^\s;|])`,
  String.raw`${START}(?:(?:rm|rmdir|cp|mv|cd|git) ${ARGUMENTS}|& )""[\w.:-]+\\`,
  String.raw`${START}(?:rm|rmdir) [^\n;|&{]{0,300},`,
);

/** Spares nearly all bash text a closer look. */
const WORTH_A_LOOK = anyOf(
  'i',
  String.raw`\b(?:(?:${VERBS})-[a-z]|(?:del|erase|rd|rmdir|copy|move|dir|robocopy|xcopy|gci|exist|defined|errorlevel|nul|foreach)\b)`,
  String.raw`\$(?:env:|null|\w+ ?\+?=)|\]::|%\w|[%?ey] ?\{|if ?\(|@['"]\r?\n|-(?:rec|fo|path|literal|whatif)|cd /d |echo off| /c `,
);
const QUOTED = /'[^']*'|"(?:[^"\\]|\\[\s\S])*"|\\['"]|(?<!\S)#.*/g;
const QUOTED_PATH = /^["'](?:\\\\\?\\)?(%\w+%(?=["\\])|\$env:\w+(?=["\\/])|[\w.:-]+\\\w(?=[\w\\. -]*["']$))/i;
const FIRST_LONG_STRING = /<<-? ?(?:['"]\w+['"]|[A-Z]+\b)|(?<![^\s=(])@['"]\r?\n/;
const MAX_LOOKED_AT = 20_000;

/**
 * Which shell a text is written for. Most agents do not say, and on Windows one agent may use several. Text with no
 * sign of another shell is bash, and means much the same in the others.
 */
export function dialectOf(text: string, cwd: string): Dialect {
  const onWindows = /^(?:[a-z]:[\\/]|\\\\)/i.test(cwd);
  const start = text.slice(0, MAX_LOOKED_AT);
  if (!onWindows && !WORTH_A_LOOK.test(start)) return 'bash';
  // The text in a heredoc or a here-string may be in any language, but each belongs to one shell.
  const [longString] = FIRST_LONG_STRING.exec(start) ?? [];
  if (longString?.startsWith('<<')) return 'bash';
  if (longString && text.includes(`\n${longString[1]}@`)) return 'powershell';
  const code = withoutQuoted(start);
  if (BASH.test(code.replace(/@\{[^}]{0,2000}/g, ''))) return 'bash';
  if (POWERSHELL.some((sign) => sign.test(code))) return 'powershell';
  if (CMD.test(code) || CMD_UNLESS_POWERSHELL.test(code)) return 'cmd';
  return NOT_UNIX.test(code) || (onWindows && ON_WINDOWS.test(code)) ? 'powershell' : 'bash';
}

/** A string that is a Windows path keeps its start. One that is not closed takes the rest of the text along. */
function withoutQuoted(text: string): string {
  const code = text.replace(QUOTED, (quoted) =>
    quoted.startsWith('#') ? '' : `""${QUOTED_PATH.exec(quoted)?.[1] ?? ''}`,
  );
  return code.split(/(?<!")"(?!")|'/, 1)[0] ?? '';
}
