// Drafting again edits the map in place, and changes only lists of code and lines that are still as they were drafted.

import { groupBy } from '../../base/text/collections.ts';
import { shortId } from '../../base/text/hash.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { linesIn, symbolOf } from '../../evidence/code/symbols.ts';
import { deadReferences, unexplained } from '../../watch/map/check.ts';
import { explainer } from '../../watch/map/coverage.ts';
import { LIST_LINE, type MapDocument, parseMap, type Stage } from '../../watch/map/document.ts';
import { directCalls, type Survey } from '../../watch/map/survey.ts';
import { heaviest, MAX_NAMED } from './calls.ts';
import { type Flow, type Grouping, type Layout, layoutOf } from './layout.ts';
import {
  coversOf,
  diagramLines,
  listLine,
  runsLine,
  STAGE_GAP,
  signatureIn,
  signatureLines,
  span,
  stageLines,
} from './render.ts';

const SEAL = /^<!-- as drafted:([\w ]*)-->$/;

/** Fingerprints of what we wrote. Whatever differs from them was written by somebody, and stays. */
class Drafted {
  private readonly ids: Set<string>;

  constructor(lines: readonly string[]) {
    this.ids = new Set(lines.flatMap((line) => SEAL.exec(line)?.[1]?.trim().split(' ') ?? []));
  }

  has(text: string): boolean {
    return this.ids.has(shortId(text));
  }

  /** Notes the lines that a later draft may replace, and hands all of them back. */
  add(lines: string[]): string[] {
    for (const part of replaceable(lines)) this.ids.add(shortId(part));
    return lines;
  }

  sealed(lines: string[]): string[] {
    const ids = new Set(
      replaceable(lines)
        .filter((part) => this.has(part))
        .map(shortId),
    );
    const text = lines.filter((line) => !SEAL.test(line)).join('\n');
    return [
      text.replace(/(?<!\n)\n+$/, ''),
      ...(ids.size ? ['', `<!-- as drafted: ${[...ids].join(' ')} -->`] : []),
      '',
    ];
  }
}

function diagramIn(lines: string[]): { start: number; text: string; length: number } | undefined {
  const start = lines.indexOf('```mermaid');
  const length = lines.indexOf('```', start) + 1 - start;
  return start < 0 || length < 2 ? undefined : { start, length, text: lines.slice(start, start + length).join('\n') };
}

const unnumbered = (line: string): string => line.replace(/^## \d+\. /, '## ');
const replaceable = (lines: string[]): string[] => [
  ...lines.filter((line) => /^(?:- (?:Runs|In|Out|Its comment): |## )/.test(line)).map(unnumbered),
  ...[diagramIn(lines)?.text ?? []].flat(),
];

export const isAsDrafted = ({ lines }: MapDocument, line: string): boolean => new Drafted(lines).has(unnumbered(line));

const reread = (lines: string[]): MapDocument => parseMap(lines.join('\n'));

export const stageFinder = (map: MapDocument): ((definition: Definition) => Stage | undefined) => {
  const explain = explainer(map);
  return (definition) => {
    const line = explain(definition)?.line ?? 0;
    return map.stages.find((stage) => stage.line <= line && line <= stage.end);
  };
};

type Drafting = { code: Survey; layout: Layout; drafted: Drafted; isAnew: boolean };

/** Takes a stage out, unless somebody wrote in it. Its lists of code are nobody's words. */
function removeIfOurs(lines: (string | undefined)[], { line, end }: Stage, drafted: Drafted): void {
  const isList = (text: string): boolean =>
    LIST_LINE.test(text) && !/\w/.test(text.replace(LIST_LINE, '').replace(/`[^`]*`/g, ''));
  const isOurs = lines
    .slice(line - 1, end)
    .every((text) => !text || text === STAGE_GAP || isList(text) || drafted.has(unnumbered(text)));
  if (isOurs) lines.fill(undefined, line - 1, lines[end] === '' ? end + 1 : end);
}

/** The skeleton for other entry points is of no use to these. */
function clearSkeleton(map: MapDocument, { drafted, isAnew }: Drafting): string[] {
  const lines: (string | undefined)[] = [...map.lines];
  for (const stage of isAnew ? map.stages : []) removeIfOurs(lines, stage, drafted);
  const left = lines.flatMap((line) => line ?? []);
  while (left.at(-1) === '') left.pop();
  return left;
}

/** A reference whose function has moved, or is the one new function of its file, follows it. The others leave the lists. */
async function mendReferences(map: MapDocument, { code, drafted }: Drafting): Promise<string[]> {
  const lines: (string | undefined)[] = [...map.lines];
  const fresh = unexplained(map, code);
  const dead = (await deadReferences(code.graph, map.references)).filter(({ list }) => list);
  const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);
  for (const { text, path, name, line } of dead) {
    const inFile = only(dead.filter((other) => other.path === path)) && only(fresh.filter((one) => one.path === path));
    const heir = name ? (only(fresh.filter((one) => symbolOf(one).endsWith(`#${name}`))) ?? inFile) : undefined;
    const [old, now] = [span(text), lines[line - 1] ?? ''];
    const mended = heir
      ? now.replace(old, () => span(symbolOf(heir)))
      : now.replace([`, ${old}`, `${old}, `].find((form) => now.includes(form)) ?? old, '');
    lines[line - 1] = mended.replace(LIST_LINE, '').trim() ? mended : undefined;
  }
  const running = new Set([
    ...code.routines.map(symbolOf),
    ...code.routines.map(({ path, owner }) => `${path}#${owner}`),
  ]);
  for (const stage of map.stages) {
    const listed = stage.references.filter(({ list }) => list);
    const isGone = listed.every((reference) => dead.includes(reference) && !lines[reference.line - 1]);
    const isLeftOut = listed.every((one) => one.name && !dead.includes(one) && !running.has(`${one.path}#${one.name}`));
    if (isGone || (isLeftOut && code.isAlgorithm)) removeIfOurs(lines, stage, drafted);
  }
  return lines.flatMap((line) => line ?? []);
}

/** A new function joins the stage that uses it, unless the code makes it a step of its own. */
async function placeNewCode(map: MapDocument, { code, layout, drafted, isAnew }: Drafting): Promise<string[]> {
  // A stage that was written for the whole project must not hide the steps of an algorithm that it covers.
  const exact = isAnew && code.isAlgorithm ? { ...map, references: map.references.filter(({ name }) => name) } : map;
  const fresh = new Set(unexplained(exact, code));
  const stageOf = stageFinder(exact);
  const { stages } = layout;
  const isLarge = code.routines.length > MAX_NAMED;
  const parts = stages.map((stage) => ({ ...stage, members: stage.members.filter((one) => fresh.has(one)) }));
  const covers = isLarge && !map.stages.length ? coversOf(parts) : undefined;
  const direct = directCalls(code);
  const titles = new Set(map.stages.map(({ title }) => title.toLowerCase()));
  const named = new Set(map.references.map(({ path }) => path));
  const after = new Map<number, string[]>();
  const lines = [...map.lines];
  let previous = map.stages[0]
    ? lines.findLastIndex((line, at) => line !== '' && at < (map.stages[0]?.line ?? 0) - 1) + 1
    : lines.length;
  const usualStage = (members: Definition[]): Stage | undefined =>
    heaviest(groupBy(members.filter(stageOf), stageOf), ([, some]) => linesIn(some))[0]?.[0];
  const additions: { stage: Stage; label: string; item: string }[] = [];
  for (const [index, grouping] of stages.entries()) {
    const part = parts[index] ?? grouping;
    const { members } = part;
    const [lead] = grouping.leads;
    const isNew = !map.stages.length || (!!lead && fresh.has(lead));
    const home = isNew ? undefined : ((lead && stageOf(lead)) ?? usualStage(grouping.members) ?? map.stages[0]);
    if (!home) {
      const title = lead && titles.has(part.title.toLowerCase()) ? symbolOf(lead).replace('#', ': ') : part.title;
      const written = await stageLines(code, { ...part, title }, runsLine(grouping, layout), covers?.get(part) ?? []);
      after.set(previous, [...(after.get(previous) ?? []), '', ...drafted.add(written)]);
      continue;
    }
    previous = home.end;
    for (const member of members) {
      const user = code.reached.get(member);
      const whole = isLarge && !named.has(member.path) && !direct.has(member);
      const stage = (user && stageOf(user)) ?? home;
      additions.push(
        whole ? { stage, label: 'Covers', item: member.path } : { stage, label: 'Helpers', item: symbolOf(member) },
      );
    }
  }
  for (const [stage, added] of groupBy(additions, ({ stage }) => stage)) {
    for (const [label, some] of groupBy(added, ({ label }) => label)) {
      const items = [...new Set(some.map(({ item }) => item))];
      const listed = stage.references.filter(({ list }) => list);
      const same = listed.findLast(({ list, line }) => list === label.toLowerCase() && lines[line - 1]?.endsWith('`'));
      const last = listed.at(-1)?.line ?? stage.end;
      if (same) lines[same.line - 1] += `, ${items.map(span).join(', ')}`;
      else after.set(last, [...listLine(label, items), ...(after.get(last) ?? [])]);
    }
  }
  const start = after.get(0) ?? [];
  return [...start, ...lines.flatMap((line, index) => [line, ...(after.get(index + 1) ?? [])])];
}

/** Brings numbers, signatures and conditions up to date, where nobody has touched them. */
async function refresh(map: MapDocument, { code, layout, drafted }: Drafting): Promise<string[]> {
  const lines = [...map.lines];
  const bySymbol = new Map(code.routines.map((routine) => [symbolOf(routine), routine]));
  for (const [index, { line, end, references }] of map.stages.entries()) {
    lines[line - 1] = lines[line - 1]?.replace(/^## \d+\. /, `## ${index + 1}. `) ?? '';
    const lead = bySymbol.get(references.find(({ list }) => list === 'code')?.text ?? '');
    for (const now of lead ? signatureLines(await signatureIn(code, lead)) : []) {
      const opening = now.slice(0, now.indexOf(':'));
      const at = lines.findIndex((text, at) => at >= line && at < end && text.startsWith(opening) && drafted.has(text));
      if (at >= 0) lines.splice(at, 1, ...drafted.add([now]));
    }
  }
  for (const { line, end, references } of map.stages.toReversed()) {
    const first = references.find(({ list }) => list === 'code')?.text;
    const step = layout.stages.find(({ leads }) => leads.some((lead) => symbolOf(lead) === first));
    const ours = (opening: string): number =>
      lines.findIndex((text, at) => at >= line && at < end && text.startsWith(opening) && drafted.has(text));
    const isTold = lines.slice(line, end).some((text) => text.startsWith('- Runs:'));
    const at = ours(isTold ? '- Runs:' : '- In:');
    if (step && at >= 0) lines.splice(at, Number(isTold), ...drafted.add(runsLine(step, layout)));
  }
  return lines;
}

function redraw(map: MapDocument, { layout, drafted }: Drafting): string[] {
  const lines = [...map.lines];
  const diagram = diagramIn(lines);
  if (diagram && !drafted.has(diagram.text)) return lines;
  const stageOf = stageFinder(map);
  const nodes = new Map<Stage | undefined, Grouping>(
    map.stages.map((stage) => [stage, { title: stage.title, leads: [], members: [] }]),
  );
  const nodeOf = ({ leads: [lead] }: Grouping): Grouping | undefined =>
    lead &&
    nodes.get(stageOf(lead) ?? map.stages.find(({ references }) => references.some(({ text }) => text === lead.path)));
  const flows = layout.flows.flatMap((flow): Flow[] => {
    const [from, to] = [nodeOf(flow.from), nodeOf(flow.to)];
    return from && to && from !== to ? [{ ...flow, from, to }] : [];
  });
  const drawn = drafted.add(diagramLines({ stages: [...nodes.values()], flows }));
  if (diagram) lines.splice(diagram.start, diagram.length, ...drawn);
  else if (!lines.some((line) => /^\s*(?:```|~~~)\s*mermaid/.test(line)))
    lines.splice((map.stages[0]?.line ?? 1) - 1, 0, ...drawn, '');
  return lines;
}

/** The map, brought up to date with the code. A first draft is the same, starting from a title and a purpose. `isAnew`: it has other entry points now. */
export async function redraft(text: string, code: Survey, isAnew = false): Promise<string> {
  let lines = parseMap(text).lines;
  const drafted = new Drafted(lines);
  lines = lines.filter((line) => !SEAL.test(line));
  const drafting = { code, layout: await layoutOf(code), drafted, isAnew };
  for (const step of [clearSkeleton, mendReferences, placeNewCode, refresh, redraw])
    lines = await step(reread(lines), drafting);
  return drafted.sealed(lines).join('\n');
}
