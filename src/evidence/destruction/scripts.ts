import { asObject, asString, parseJson } from '../../base/text/json.ts';
import { shellQuote, withoutMark } from '../../base/text/plain.ts';
import { type Command, literal, pathFrom } from '../shell/command.ts';
import { firstOperand, gitCall, readOptions } from '../shell/options.ts';
import { locate } from './file-acts.ts';

/** Shell text that a command stands for, and the folder that it runs in. */
export type Body = { text: string; cwd: string };
type ReadFile = (path: string) => string | undefined;

const MAX_TARGETS = 30;

/** The text of a package script, a make or just target, or a shell script. */
export function bodiesOf(command: Command, readFile: ReadFile): Body[] {
  const { name, program, args, cwd, place } = command;
  if (place || cwd.unknown) return [];
  if (/^(?:npm|pnpm|yarn|bun)$/.test(name)) return packageScript(command, readFile);
  if (/^(?:g?make|just)$/.test(name)) return recipes(command, readFile);
  if (name === 'git') return inSubmodules(command, readFile);
  const path = /^(?:sh|bash|zsh|source|\.)$/.test(name) ? readOptions(args).operands[0] : program.text;
  const text = path?.endsWith('.sh') && !args.includes('-n') ? readFile(locate(command, path).text) : undefined;
  return text ? [{ text, cwd: cwd.text }] : [];
}

function packageScript({ args, cwd }: Command, readFile: ReadFile): Body[] {
  const { operands, value, has, dashesAt } = readOptions(args, '--prefix -C --dir --cwd -w --workspace -F --filter');
  const at = /^run(?:-script)?$/.test(operands[0] ?? '') ? 1 : 0;
  const script = operands[at];
  if (!script || has('-F', '--filter', '--help')) return [];
  let folder = pathFrom(cwd, literal(value('--prefix', '-C', '--dir', '--cwd', '-w', '--workspace') ?? '.')).text;
  let manifest = readFile(`${folder}/package.json`);
  for (let up = 0; manifest === undefined && up < 6 && !has('-w', '--workspace'); up++) {
    folder = pathFrom(literal(folder), literal('..')).text;
    manifest = readFile(`${folder}/package.json`);
  }
  const scripts = asObject(asObject(parseJson(withoutMark(manifest ?? ''))).scripts);
  const extra = operands.slice(dashesAt ?? at + 1).map(shellQuote);
  return [`pre${script}`, script, `post${script}`].flatMap((key) => {
    const text = asString(scripts[key]);
    return text ? { text: key === script ? [text, ...extra].join(' ') : text, cwd: folder } : [];
  });
}

function recipes({ name, args, cwd }: Command, readFile: ReadFile): Body[] {
  const { operands, value, has } = readOptions(args, '-C --directory -f --file --justfile');
  if (has('-n', '--dry-run', '--just-print', '-q', '--list')) return [];
  const folder = pathFrom(cwd, literal(value('-C', '--directory') ?? '.'));
  const given = value('-f', '--file', '--justfile');
  const names = given ? [given] : name === 'just' ? ['justfile', 'Justfile'] : ['GNUmakefile', 'makefile', 'Makefile'];
  const file = names.map((file) => readFile(pathFrom(folder, literal(file)).text)).find(Boolean) ?? '';
  const { targets, variables } = readMakefile(file);
  for (const [, key = '', text = ''] of operands.map((operand) => /^(\w+)=(.*)/.exec(operand) ?? []))
    variables.set(key, text);
  const asked = operands.filter((operand) => !/=|^\d+$/.test(operand));
  const wanted = new Set(asked.length ? asked : [...targets.keys()].slice(0, 1));
  // A set visits what is added to it meanwhile, so this follows the prerequisites.
  for (const target of wanted)
    if (wanted.size < MAX_TARGETS) for (const need of targets.get(target)?.needs ?? []) wanted.add(need);
  const fill = (text: string, depth: number): string =>
    text.slice(0, 10_000).replace(/\$\$|\$[({](\w+)[)}]|\$\(|\$[@<^*]|\{\{ ?(\w+) ?\}\}/g, (written, made, just) => {
      if (written === '$$') return '$';
      const known = depth < 3 ? variables.get(made ?? just) : undefined;
      return known === undefined ? (written === '$(' ? '$(: ' : '$(:)') : fill(known, depth + 1);
    });
  return [...wanted]
    .flatMap((target) => targets.get(target)?.lines ?? [])
    .slice(0, 200)
    .map((line) => ({ text: fill(line, 0), cwd: folder.text }));
}

type Target = { needs: string[]; lines: string[] };

function readMakefile(file: string): { targets: Map<string, Target>; variables: Map<string, string> } {
  const targets = new Map<string, Target>();
  const variables = new Map([['RM', 'rm -f']]);
  let current: Target | undefined;
  for (const line of file.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const [, variable, value = ''] = /^(?:export )?(\w+)\s{0,40}[:?]{0,2}=(.*)/.exec(line) ?? [];
    const [, names, needs = ''] = /^(\w[\w./ -]{0,200})::?(?!=)([^#]*)/.exec(line) ?? [];
    if (/^\s/.test(line)) current?.lines.push(line.replace(/^[\s@+-]+/, ''));
    else if (variable) variables.set(variable, value.replace(/ #.*/, '').trim());
    else if (names) {
      current = { needs: needs.trim().split(/\s+/), lines: [] };
      for (const name of names.trim().split(/ +/)) targets.set(name, current);
    } else if (/^[^#]/.test(line) && !/^(?:if|else|endif)/.test(line)) current = undefined;
  }
  return { targets, variables };
}

function inSubmodules({ args, cwd }: Command, readFile: ReadFile): Body[] {
  const { verb, rest } = gitCall(args);
  if (verb !== 'submodule' || rest[0] !== 'foreach') return [];
  const text = rest.slice(firstOperand(rest, '', 1)).join(' ');
  const paths = [...(readFile(`${cwd.text}/.gitmodules`) ?? '').matchAll(/\bpath ?= ?(.+)/g)].slice(0, MAX_TARGETS);
  return paths.map(([, path = '']) => ({ text, cwd: pathFrom(cwd, literal(path.trim())).text }));
}
