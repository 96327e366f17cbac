/** A home folder's name is usually its owner's. These find it in each way that a path gets written. */

const SLASH = String.raw`(?:\\{0,4}/|\\{1,8}|%(?:25)?(?:2F|5C))`;
const DRIVE = `(?:[A-Za-z](?::|%3A)|${SLASH}(?:mnt|cygdrive)${SLASH}[a-z]|/[a-z])`;
/** Not the middle of a path or an address, as in `src/home/index.ts`. */
const START = String.raw`(?:(?<![\p{L}\d_.~)\]*-])|(?<=\\[nrt]|%(?:2[0-7F]|3[AD]|0A)|(?:^|[\s"'=])(?:-[A-Za-z]{1,8}|[ab])|\.\.))`;
const ABOVE = `(?:${DRIVE}|${SLASH}(?:var|usr|export|host_mnt|System/Volumes/Data)|${SLASH}wsl(?:\\$|\\.localhost)${SLASH}[\\w.-]{1,40})?`;
const LETTER = String.raw`(?:[\p{L}\p{M}\d_.@'+~-]|%(?:20|40|[89A-F][\dA-F]))`;
const WORD = String.raw`${LETTER}{0,64}(?:[\p{L}\p{M}\d_]|%[89A-F][\dA-F])`;
/** Windows allows spaces, which count only where the path goes on. */
const NAME = `(${WORD}(?:(?: ${WORD}){1,2}(?=\\\\|(?<=:/Users/[^/]{1,99})/|(?<=/[a-z]/Users/[^/]{1,99})/))?)`;
const HOME = new RegExp(
  `${START}${ABOVE}${SLASH}(?:home|Users|(?<=(?::|%3A)${SLASH})[Uu](?:sers|SERS))${SLASH}${NAME}`,
  'gu',
);
const DASHED_HOME = /(?<![\w-])(?:-mnt-[a-z]|[A-Z]-|-(?=-\w+-[\w.]+-[\w-]*--))?-(?:home|Users)-[A-Za-z\d_.]+/g;

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\/]/g, '\\$&');

function decoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** Agents name a project's folder after its path, with dashes for punctuation. */
const spellings = (name: string): string[] => [name, encodeURIComponent(name), name.replace(/[^A-Za-z\d]/g, '-')];

/**
 * A function that puts `~` for every home folder. `home` is this machine's, which may lie anywhere. The names come
 * from `texts`, because in `-home-ann-lee-shop` nothing shows where the name ends.
 */
export function homeRemover(home: string, texts: string[]): (text: string) => string {
  const found = [home, ...texts].flatMap((text) => Array.from(text.matchAll(HOME), ([, name = '']) => decoded(name)));
  const names = [...new Set(found.flatMap(spellings))]
    .slice(0, 600)
    .sort((a, b) => b.length - a.length)
    .map(escaped);
  const parts = home.split(/[\\/]/).filter(Boolean);
  const own = parts.map((part) => `(?:${spellings(part).map(escaped).join('|')})`).join(`(?:${SLASH}|-)`);
  const anyName = `(?:${names.join('|') || '(?!)'})`;
  const inOrder = [
    // A known name is replaced anywhere. The longest goes first, so that `ann` leaves nothing of `ann-lee`.
    new RegExp(`${ABOVE}(?:${SLASH}|(?:\\b[A-Z]-)?-)(?:home|users)(?:${SLASH}|-)${anyName}(?![\\p{L}\\d_])`, 'giu'),
    new RegExp(`(?<![\\w/])~${anyName}(?=/)`, 'gu'),
    HOME,
    ...(home.length > 5 ? [new RegExp(`(?:${SLASH}|(?<!\\w)-)${own}(?![\\p{L}\\d_])`, 'gu')] : []),
    DASHED_HOME,
  ];
  return (text) => inOrder.reduce((rest, pattern) => rest.replace(pattern, '~'), text);
}
