import { type Command, inputOf } from './command.ts';
import { gitCall, readOptions } from './options.ts';

/** The words that a script puts in a commit or a pull request, where it spells them out. */
export function messagesIn(commands: Command[]): string[] {
  return commands.flatMap((command) => {
    const { name, args, words } = command;
    const commits = name === 'git' && gitCall(args).verb === 'commit';
    if (!commits && !(/^(?:gh|glab)$/.test(name) && /^[pm]r (?:create|edit|comment)/.test(args.join(' ')))) return [];
    const inline = commits ? ['-m', '--message'] : ['-b', '--body', '--description'];
    const fromFile = ['-F', '--file', '--body-file'];
    const options = readOptions(args, [...inline, ...fromFile].join(' '));
    const printed = (text: string): string => {
      const source = words.find((word) => word.text === text)?.source;
      return (source && inputOf(source)) ?? text;
    };
    const written = (path: string): string | undefined => {
      const writer = commands.find(({ redirects }) =>
        redirects.some((to) => to.mode !== 'read' && to.path.text === path),
      );
      return inputOf(path === '-' ? command : (writer ?? {}));
    };
    return [
      ...options.values(...inline).map(printed),
      ...options.values(...fromFile).flatMap((path) => written(path) ?? []),
    ];
  });
}
