import type { Definition } from '../../evidence/code/definition.ts';
import { pastBracket } from '../../evidence/code/mentions.ts';
import type { Call } from './calls.ts';

/** Names that tell a reader nothing. */
const MUTE = /^(?:.{1,3}|self|this|error|result|value)$/;
const ASSIGNED = /([\w$]+)(?:, *[\w$]+)*[\])} ]*(?::[^=]{1,60})? ?:?= *(?:await |new |try )?[\w$.:&*( ]*$/;

/** Follows variables and nested calls, to see which earlier step hands its result to this one. */
export function handedTo(call: Call, all: Call[]): { source: Definition; variable?: string }[] {
  const earlier = all.filter(({ by, at }) => by.start + at < call.by.start + call.at);
  const argumentsOf = ({ by: { code }, start, called }: Call): string => {
    const open = code.indexOf('(', start);
    return called && open >= 0 ? code.slice(open, pastBracket(code, open)) : '';
  };
  const resultOf = ({ by: { code }, start }: Call): string | undefined =>
    ASSIGNED.exec(code.slice(Math.max(code.lastIndexOf('\n', start) + 1, start - 160), start))?.[1];
  const isInside = (inner: Call, outer: Call): boolean =>
    inner.by === outer.by && inner.start > outer.start && inner.at < outer.at;
  const direct = earlier.filter((other) => !earlier.some((outer) => isInside(other, outer)));
  const given = direct.reduce(
    (text, other) => (isInside(other, call) ? text.replace(argumentsOf(other), '') : text),
    argumentsOf(call),
  );
  const words: string[] = given.match(/(?<![.\w$])[\w$]+/g) ?? [];
  const passed = [...new Set(words)].flatMap((variable) => {
    const source = direct.findLast((other) => !isInside(other, call) && resultOf(other) === variable)?.target;
    return source ? { source, variable: MUTE.test(variable) ? undefined : variable } : [];
  });
  return [...direct.filter((other) => isInside(other, call)).map(({ target }) => ({ source: target })), ...passed];
}
