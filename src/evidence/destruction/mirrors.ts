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
