/** What a call to a web API deletes, going by the words of its path, its mutation or its tool's name. */
import { oneLine } from '../../base/text/plain.ts';
import { looksLikeProduction } from './names.ts';
import type { Damage } from './sql.ts';

export type Request = { method: string; url: string; body: string };

const MAX_BODY_LENGTH = 100_000;
const DESTROYS = /^(?:delete|destroy|drop|purge|wipe|terminate|truncate|remove|erase)$/;
/** Things that hold data, wherever they are hosted. */
const STORE =
  /^(?:volume|disk|database|db|bucket|cluster|instance|droplet|server|vm|backup|snapshot|environment|repo|repository|repositorie|dataset|namespace|stack|zone|pvc|persistentvolumeclaim|postgre|redi)s?$/;
/** These hold data at a hosting service, but may be ordinary records in an app under development. */
const HOLDING =
  /^(?:project|app|application|service|site|domain|table|collection|index|indexe|indice|org|organi[sz]ation|workspace|tenant|account|team)s?$/;
const RECORDS =
  /^(?:users|customers|orders|records|documents|products|invoices|contacts|subscribers|files|objects|data)$/;
const FILLER = /^(?:v\d+|by|id|name|permanently|force|hard|one|a|an|the|tool)$/;
const LOCAL =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|[\w-]*|[\w.-]+\.(?:localhost|local))(?::[^:]*)?$/;
/** A variable with such a name usually holds the address of the app under development. */
const ANY_ADDRESS = /^\$\{?(?:(?:BASE|API|APP|SERVER|BACKEND)_?)*(?:URL|HOST|ENDPOINT|UNKNOWN|[A-Z])?\}?(?::.*)?$/i;

const CLOUD_API =
  /api\.(?:digitalocean|heroku|vercel|netlify|cloudflare|render|supabase|linode)\.com|api\.(?:hetzner\.cloud|machines\.dev)|\.googleapis\.com|management\.azure\.com/;
const SEARCH_SERVER =
  /:(?:9200|9243|5984|8983|7700|6333|8108)\b|elastic|search[\w-]*(?:[.:_}]|$)|\bes[.-]|couch|solr|qdrant|meili|\$\{?ES_|firebaseio/i;

export const wordsOf = (name: string): string[] =>
  name
    .slice(0, 200)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => word && !FILLER.test(word));

/** What `volumeDelete` or `delete_volume` acts on. Undefined where the name has no such verb, or only asks about it. */
export function deletedBy(words: string[]): string | undefined {
  const at = words.findIndex((word) => DESTROYS.test(word));
  if (at < 0 || words.some((word) => /^(?:get|list|can|cancel|undo|from|protection|preview|check)$/.test(word)))
    return undefined;
  return at < words.length - 1 ? words.at(-1) : words[at - 1];
}

export const isHosted = (noun: string, mayBeOwnApp = false): boolean =>
  STORE.test(noun) || (!mayBeOwnApp && HOLDING.test(noun));

export function requestDamage({ method, url, body }: Request): Damage[] {
  const [, host = '', path = '', query = ''] =
    /^(?:\w+:\/\/)?(?:[^/@]*@)?([^/?]*)\/?([^?]*)(.*)/.exec(url.slice(0, 2000)) ?? [];
  if (/(?:dry[-_]?run|validate_?only)["']?[=:] ?(?!false|0)/i.test(query + body.slice(0, MAX_BODY_LENGTH))) return [];
  const subject = path.replace(/\/_delete_by_query|\/$/, '');
  if (path.includes('_delete_by_query'))
    return [{ would: `delete every matching document of ${subject}`, subjects: [subject] }];
  const names = path.split('/').filter(Boolean);
  const [action = '', ...named] = wordsOf(names.at(-1) ?? '').reverse();
  const byPath = /^post$/i.test(method) && DESTROYS.test(action);
  const deletes = /^delete$/i.test(method);
  const onServer = [{ would: `delete ${oneLine(subject, 100)} on the server`, subjects: [subject] }];
  const wholeIndex = SEARCH_SERVER.test(host) && /^(?:(?:collections|indexes)\/)?(?:_all|[^/_][^/]*)\/?$/.test(path);
  if (deletes && (wholeIndex || CLOUD_API.test(host) || looksLikeProduction(url))) return onServer;
  if (LOCAL.test(host)) return [];
  const mayBeOwnApp = ANY_ADDRESS.test(host);
  if (!deletes && !byPath) return mutationDamage(body, mayBeOwnApp, looksLikeProduction(url));
  const resource = byPath ? [...names.slice(0, -1), ...named.slice(0, 1)] : names;
  // A repository is named by its owner too.
  const kinds = resource.slice(resource.at(-3) === 'repos' ? -3 : -2);
  const isPart = /^(?:caches?|locks?|sessions?|tokens?|logs?|tags?|labels?|star)$/.test(resource.at(-1) ?? '');
  const isTable = resource.at(-3) === 'rest' || (!mayBeOwnApp && RECORDS.test(resource.at(-1) ?? ''));
  const everyRow = isTable && !/=(?:eq|in)\.|(?:id|email|name)s?=(?!\w+\.)/i.test(query);
  return everyRow || (!isPart && kinds.some((kind) => isHosted(kind.toLowerCase(), mayBeOwnApp))) ? onServer : [];
}

/** The GraphQL mutations in a text that delete something hosted, or every record. In production, any that deletes. */
export function mutationDamage(body: string, mayBeOwnApp = false, production = false): Damage[] {
  const text = body.slice(0, MAX_BODY_LENGTH).replace(/\\[nt]/g, ' ');
  const start = text.search(/\bmutation\b/);
  if (start < 0) return [];
  const fields = text.slice(text.indexOf('{', start)).matchAll(/(?<![\w"'$])(\w{1,80}) ?(?=(\([^)]{0,200}|\{|\}))/g);
  return [...fields].flatMap(([, field = '', given = '']) => {
    const words = wordsOf(field);
    const noun = deletedBy(words);
    if (!noun) return [];
    const inBulk =
      words.includes('all') || /where: ?\{ ?\}/.test(given) || (words.includes('many') && !given.includes(':'));
    if (!inBulk && !production && !isHosted(noun, mayBeOwnApp)) return [];
    const name = /["']([\w.-]+)\\*["']/.exec(given)?.[1];
    const what = inBulk ? `every record of ${noun}` : `the ${noun}${name ? ` ${name}` : ''}`;
    return { would: `delete ${what} (${field})`, subjects: [name ?? noun] };
  });
}
