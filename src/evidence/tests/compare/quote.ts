import type { Weakening } from '../../../events/weakening.ts';
import { isLiteral, meaning, NOTHING, nodesOf, unref } from '../code.ts';
import type { Check, Test } from '../model.ts';
import type { WeakerCheck } from './checks.ts';

/** What a check was and what it became, and where. */
export type Quote = Pick<Weakening, 'was' | 'became' | 'line'> & { path?: string };

export const squeezed = (text: string): string => text.replace(/\s+/g, '');

/** A test's first line, without its marks and the start of its body. */
export const headerOf = (text: string): string =>
  (text.split('\n').find((line) => !/^\s*@\S+\s*$/.test(line)) ?? '').trim().replace(/[{:]$/, '').trimEnd();

/** The named values in a check, so that a finding shows the number that changed when the line itself did not. */
function valuesOf(check: Check): string[] {
  const parts = [...(check.slack ?? []).map(({ value }) => value), check.expected ?? NOTHING];
  return parts
    .flatMap((part) => nodesOf(part, true, 100))
    .flatMap((node) => {
      const value = unref(node);
      const written = check.file.source.slice(value.start, value.end);
      // A constant from another file has its offsets there.
      const isHere =
        value.kind === 'number'
          ? Number(written.replace(/_|[a-df-z]+\d*$/gi, '')) === Number(value.text)
          : !isLiteral(value) || value.kids.length > 0;
      const text = isHere ? written : meaning(value);
      return node.kind === 'ref' && text && text.length < 200 ? [`${node.text} = ${text}`] : [];
    });
}

export function quote({ before, after, guard }: WeakerCheck, test: Test): Quote {
  const place = { path: after.file.path, line: after.line, was: before.text };
  if (after.swallowedBy && !before.swallowedBy)
    return { ...place, became: `its failure is caught by ${after.swallowedBy}` };
  if (guard) {
    const condition = after.file.source.slice(guard.condition.start, guard.condition.end) || guard.condition.text;
    const when =
      guard.condition.kind === 'leave' ? 'never reached, after' : `checked only ${guard.negated ? 'unless' : 'if'}`;
    return { ...place, became: `${when} ${condition}` };
  }
  if (squeezed(before.text) !== squeezed(after.text)) return { ...place, became: after.text };
  const [was, now] = [valuesOf(before), valuesOf(after)];
  const [oldValue, value] = [was.find((text) => !now.includes(text)), now.find((text) => !was.includes(text))];
  const call = after.via?.text === before.via?.text ? undefined : after.via;
  if (call) Object.assign(place, { path: test.file.path, line: call.line });
  if (oldValue && value) return { ...place, was: `${oldValue} in ${before.text}`, became: `${value} in ${after.text}` };
  return call
    ? { ...place, was: before.via?.text ?? before.text, became: call.text }
    : { ...place, became: `${after.text}, with other values` };
}
