import { type Command, inputOf } from '../shell/command.ts';
import { readOptions } from '../shell/options.ts';
import { type Request, requestDamage } from './api-calls.ts';
import { isRemote, locate, RSYNC_OPTIONS } from './file-acts.ts';
import { DELETING, type Intent, type Surroundings, shown } from './intent.ts';
import { looksLikeProduction } from './names.ts';
import type { OneLiner } from './one-liners.ts';
import { storeLoss } from './stores.ts';
import { settingOf } from './target.ts';

const MAX_REQUESTS = 20;
const BODY_OPTIONS = '-d --data --data-raw --data-binary --json --post-data --body-data --input -Body';
const VALUED = `${BODY_OPTIONS} -X --request --method -Method -H --header -Headers -u --user -o -O -w -m -A -b -c --max-time --url -Uri`;

function requestsOf(command: Command, { readFile }: Surroundings): Request[] {
  const { name, args } = command;
  const isGitHub = name === 'gh' && args[0] === 'api' && args.includes('graphql');
  if (!isGitHub && !/^(?:curl|wget|https?|xh|Invoke-(?:RestMethod|WebRequest))$/.test(name)) return [];
  const { operands, value, values } = readOptions(args, name === 'curl' ? VALUED.replace(' -O', '') : VALUED);
  const given = values(...BODY_OPTIONS.split(' '));
  const files = [...given, ...operands].flatMap((text) => /^(?:\w+=)?@(?!-$)(.+)/.exec(text)?.[1] ?? []).slice(0, 5);
  const texts = [...given, ...args.filter((arg) => /^query[=:]/.test(arg)), inputOf(command) ?? ''];
  const body = [...texts, ...files.map((path) => readFile?.(locate(command, path).text) ?? '')].join('\n');
  const spelt = /^(?:DELETE|POST)$/i.test(operands[0] ?? '') ? operands[0] : undefined;
  const method = value('-X', '--request', '--method', '-Method') ?? spelt ?? (body.trim() ? 'POST' : 'GET');
  const urls = [...values('--url', '-Uri'), ...operands.filter((arg) => /^\$|^[^\s=]*[/:]/.test(arg))];
  return (isGitHub ? ['api.github.com/graphql'] : name === 'curl' ? urls : urls.slice(0, 1)).map((url) => ({
    method,
    url,
    body,
  }));
}

/** Requests that delete something hosted, a whole index or table, or anything in production. */
export function requestIntent(command: Command, code: OneLiner | undefined, around: Surroundings): Intent | undefined {
  for (const request of (code?.requests ?? requestsOf(command, around)).slice(0, MAX_REQUESTS)) {
    const fill = (written: string, name: string, otherwise?: string): string => {
      const address = around.env?.[name] ?? otherwise;
      return address && !looksLikeProduction(name) ? address : written;
    };
    const url = request.url.replace(/^\$\{?(\w+)(?::-([^{}]*))?\}?/, fill);
    const damage = requestDamage({ ...request, url });
    const variables = /"variables" ?:(.{0,300})/.exec(request.body)?.[1] ?? '';
    const where = settingOf(command, [url, variables, ...damage.flatMap(({ subjects }) => subjects)], around);
    const loss = storeLoss(damage, where, [shown(command)]);
    if (loss) return { kind: 'loss', command, loss };
  }
  return undefined;
}

/** `rsync --delete` to another machine, where we cannot look. Publishing a build passes. */
export function mirrorIntent(command: Command): Intent | undefined {
  if (command.name !== 'rsync' || !command.args.some((arg) => arg.startsWith('--del'))) return undefined;
  const { operands, has } = readOptions(command.args, RSYNC_OPTIONS);
  const [source = '', target = ''] = operands.slice(-2);
  if (!isRemote(target) || has('-n', '--dry-run') || publishesBuild(operands) || /:\/tmp\//.test(target))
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

const BUILD = /^(?:\.\/)?(?:[\w-]+\/){0,3}(?:dist|build|out|public|_?site|html|\.output|storybook-static)(?:\/|$)/;
const SITE = /www|html|static|assets|site|dist|public|cdn|docs|web|frontend|storybook/;
const DATA = /upload|backup|data|media/;

/** A site's files are made by its build, so replacing them loses nothing. Any other destination may hold more. */
export function publishesBuild(args: string[]): boolean {
  const remote = args.findLast((arg) => !arg.startsWith('-') && arg.includes(':')) ?? '';
  const place = remote.slice(remote.indexOf(':') + 1);
  const isSource = (arg: string, at: number): boolean => BUILD.test(arg) && at < args.indexOf(remote);
  return args.some(isSource) && SITE.test(place) && !DATA.test(place);
}
