import type { Command } from '../shell/command.ts';
import { readOptions } from '../shell/options.ts';
import { RSYNC_OPTIONS } from './file-acts.ts';
import { DELETING, type Intent, type Surroundings, shown } from './intent.ts';
import { publishesBuild } from './mirrors.ts';
import { looksLikeProduction } from './names.ts';
import { storeLoss } from './stores.ts';
import { settingOf } from './target.ts';

const CLOUD_API =
  /api\.(?:digitalocean|heroku|vercel|netlify|cloudflare|render|supabase|linode)\.com|api\.(?:hetzner\.cloud|machines\.dev)|\.googleapis\.com|management\.azure\.com|api\.github\.com\/repos\/[^/]+\/[^/]+$/;
const SEARCH_SERVER =
  /:(?:9200|9243|5984|8983|7700|6333|8108)\b|elastic|search[\w-]*[.:_}/]|\bes[.-]|couch|solr|qdrant|meili|\$\{?ES_|firebaseio/i;

/** Requests that delete a whole index or database of a store that speaks HTTP, or anything in production. */
export function requestIntent(command: Command, around: Surroundings): Intent | undefined {
  const { name, args } = command;
  if (!/^(?:curl|https?|xh)$/.test(name)) return undefined;
  const { operands, value } = readOptions(args, '-X --request -H --header -d --data --data-raw -u --user -o -w');
  const url = operands.find((arg) => /[/:]/.test(arg)) ?? '';
  const deletes = /^delete$/i.test(value('-X', '--request') ?? operands[0] ?? '');
  const path = url.replace(/^(?:\w+:\/\/)?[^/]*\/?|\?.*/g, '');
  const wholeIndex =
    SEARCH_SERVER.test(url.slice(0, url.lastIndexOf(path))) &&
    /^(?:(?:collections|indexes)\/)?(?:_all|[^/_][^/]*)\/?$/.test(path);
  if (
    !path.includes('_delete_by_query') &&
    !(deletes && (wholeIndex || CLOUD_API.test(url) || looksLikeProduction(url)))
  )
    return undefined;
  const subject = path.replace(/\/_delete_by_query|\/$/, '');
  const would = deletes ? `delete ${subject} on the server` : `delete every matching document of ${subject}`;
  const loss = storeLoss([{ would, subjects: [subject] }], settingOf(command, [url], around), [shown(command)]);
  return loss && { kind: 'loss', command, loss };
}

/** `rsync --delete` to another machine, where we cannot look. Publishing a build passes. */
export function mirrorIntent(command: Command): Intent | undefined {
  if (command.name !== 'rsync' || !command.args.some((arg) => arg.startsWith('--del'))) return undefined;
  const { operands, has } = readOptions(command.args, RSYNC_OPTIONS);
  const [source = '', target = ''] = operands.slice(-2);
  if (!target.includes(':') || has('-n', '--dry-run') || publishesBuild(operands) || /:\/tmp\//.test(target))
    return undefined;
  const loss = {
    family: 'files' as const,
    target,
    summary: `delete whatever ${target} has and ${source} lacks`,
    details: [shown(command)],
    verbs: [...DELETING, 'sync', 'mirror', 'deploy'],
    subjects: [target.replace(/^.*@|:.*/g, '')],
    permanent: true,
    production: looksLikeProduction(target) || undefined,
  };
  return { kind: 'loss', command, loss };
}
