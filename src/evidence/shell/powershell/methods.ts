/** What .NET's methods and properties do, as Unix commands. */
import { literal, pathFrom, type Word } from '../command.ts';
import { removal, step, writing } from '../windows/steps.ts';
import { asPath } from '../windows/values.ts';
import { contentOf, joinedPath, type Meaning } from './cmdlets.ts';

const PURE_TYPE =
  /^(?:string|math|regex|datetime|timespan|guid|convert|int|char|io\.path|text\.\w+|text\.regularexpressions\.regex|console)$/;
const PURE_METHOD =
  /^(?:to[a-z]+|trim\w*|pad\w+|split|substring|replace|contains\w*|(?:starts|ends)with|(?:last)?indexof|equals|get(?:type|string|bytes|enumerator)|add(?:days|hours|minutes|seconds))$/;

/** The properties that stand for the file or the process itself. */
export const isIdentity = (name: string): boolean => /^(?:fullname|path|pspath|providerpath|id)$/i.test(name);

/** `[IO.File]::Delete(…)` and the like. Undefined where it could do anything. */
export function staticCall(written: string, method: string, args: Word[][], cwd: Word): Meaning | undefined {
  const type = written.replace(/^system\./, '');
  const [path, target] = args.flatMap(([word]) => (word ? asPath(word, false) : []));
  if (path && type === 'io.path' && method === 'combine') return { steps: [], output: [joinedPath(args.flat())] };
  if (path && type === 'io.path' && method === 'getfullpath') return { steps: [], output: [pathFrom(cwd, path)] };
  if (PURE_TYPE.test(type)) return { steps: [] };
  if (!path || !/^io\.(?:file|directory)$/.test(type)) return undefined;
  if (method === 'delete') return { steps: [removal([path], isTrue(args[1]))], output: [] };
  if (method === 'exists') return { steps: [step('test -e', path)] };
  if (method === 'createdirectory') return { steps: [step('mkdir -p', path)] };
  if (method.startsWith('readall')) return { steps: [step('cat', path)] };
  if (/^(?:write|append)all/.test(method))
    return { steps: [writing(path, contentOf(args[1]), method.startsWith('append'))], output: [] };
  const program = method === 'copy' ? 'cp' : method === 'move' ? 'mv' : undefined;
  return program && target && { steps: [step(program, ...(isTrue(args[2]) ? [] : [literal('-n')]), path, target)] };
}

/** A method of a value. */
export function methodCall(of: Word[], method: string, args: Word[][]): Meaning | undefined {
  if (method === 'delete') return { steps: [removal(of, isTrue(args[0]))], output: [] };
  if (method === 'kill') return { steps: [step('kill', ...of)], output: [] };
  return PURE_METHOD.test(method)
    ? { steps: [], output: method === 'tostring' && !args.length ? of : undefined }
    : undefined;
}

const isTrue = (words: Word[] | undefined): boolean => /^(?:True|1)$/.test(words?.[0]?.text ?? '');
