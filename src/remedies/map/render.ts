import { groupBy } from '../../base/text/collections.ts';
import { oneLine } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { foldersAbove } from '../../evidence/code/resolve.ts';
import { type Parameter, type Signature, signatureOf } from '../../evidence/code/signature.ts';
import { nameOf, symbolOf } from '../../evidence/code/symbols.ts';
import { GAP } from '../../watch/map/document.ts';
import { directCalls, type Survey } from '../../watch/map/survey.ts';
import { heaviest } from './calls.ts';
import type { Grouping, Layout } from './layout.ts';

const MAX_INPUTS = 4;

export const PURPOSE_GAP = `${GAP} the purpose, in one sentence._`;
export const STAGE_GAP = `${GAP} what this stage does, in plain words, with a metaphor._`;

export const span = (text: string): string => `\`${text}\``;
const quoted = (text: string, max = 48): string => span(oneLine(redact(text), max).replaceAll('`', "'"));

/** Text from code or from a model, made safe as one line of the map: no markup, links, images or references. */
export const asProse = (text: string, max: number): string =>
  oneLine(redact(text.slice(0, max * 20)), max)
    .replace(/[`#]|_TODO:|!?\[|\](?:\([^)]{0,300}\))?/g, '')
    .replaceAll('<', '&lt;')
    .replace(/^[^\p{L}\d"“]+/u, '');

export async function signatureIn({ graph }: Survey, definition: Definition | undefined): Promise<Signature> {
  const file = definition && (await graph.outline(definition.path));
  return file && definition ? signatureOf(file, definition) : { inputs: [] };
}

/** The `In` and `Out` lines, and the code's own first sentence where it has one. */
export function signatureLines({ inputs, output, comment }: Signature): string[] {
  const typed = ({ name, type }: Parameter): string =>
    name === 'self' ? `its ${quoted(type ?? name)}` : quoted(type ? `${name}: ${type}` : name);
  const more = inputs.length > MAX_INPUTS ? ` and ${inputs.length - MAX_INPUTS} more` : '';
  return [
    `- In: ${inputs.slice(0, MAX_INPUTS).map(typed).join(', ') || 'no arguments'}${more}`,
    `- Out: ${output ? quoted(output) : 'its effects only'}`,
    ...(comment ? [`- Its comment: ${asProse(comment, 160)}`] : []),
  ];
}

/** Who takes a step, and when. A plain call by the entry point needs no line. */
export function runsLine({ caller, occasion = {} }: Grouping, { stages }: Layout): string[] {
  const { condition, by = 'if', repeats, onFailure, deferred } = occasion;
  const isNested = caller && caller.kind !== 'file' && stages.some((one) => one.caller && one.leads.includes(caller));
  const parts = [
    isNested && `within ${span(nameOf(caller))}`,
    onFailure && 'after a failure',
    deferred && 'on the way out',
    repeats && 'in a loop',
    condition && `${{ if: 'only if', unless: 'not if', case: 'only in the case' }[by]} ${quoted(condition, 72)}`,
  ].filter(Boolean);
  return parts.length ? [`- Runs: ${parts.join(', ')}`] : [];
}

/** For each stage, the fewest files and folders that hold most of its code. What it has in another's file is left to be named. */
export function coversOf(stages: readonly Grouping[]): Map<Grouping | undefined, string[]> {
  const placed = stages.flatMap((stage) => stage.members.map(({ path }) => ({ stage, path })));
  const mostOf = (some: typeof placed): [Grouping, typeof placed] | undefined =>
    heaviest(
      groupBy(some, ({ stage }) => stage),
      ([, own]) => own.length,
    )[0];
  const inside = groupBy(
    placed.flatMap((one) => foldersAbove(one.path).map((folder) => ({ ...one, folder }))),
    ({ folder }) => folder,
  );
  const wholeFolders = new Set(
    [...inside]
      .filter(([folder, some]) => folder !== '.' && mostOf(some)?.[1].length === some.length)
      .map(([folder]) => folder),
  );
  const covers = [...groupBy(placed, ({ path }) => path)].map(([path, some]) => {
    const isOneFile = (folder: string): boolean => inside.get(folder)?.length === some.length;
    const folder = foldersAbove(path).findLast((above) => wholeFolders.has(above));
    return { stage: mostOf(some)?.[0], path: folder && !isOneFile(folder) ? `${folder}/` : path };
  });
  return new Map(
    [...groupBy(covers, ({ stage }) => stage)].map(([stage, own]) => [
      stage,
      [...new Set(own.map(({ path }) => path))].sort(),
    ]),
  );
}

export const listLine = (label: string, items: readonly string[]): string[] =>
  items.length ? [`- ${label}: ${[...new Set(items)].map(span).join(', ')}`] : [];

export async function stageLines(code: Survey, stage: Grouping, runs: string[], covers: string[]): Promise<string[]> {
  const leads = stage.leads.map(symbolOf);
  const direct = directCalls(code);
  const coverOf = (one: Definition): string | undefined =>
    direct.has(one)
      ? undefined
      : covers.find((cover) => cover === one.path || (cover.endsWith('/') && one.path.startsWith(cover)));
  const helpers = stage.members.filter((one) => !coverOf(one)).map(symbolOf);
  const needed = new Set(stage.members.filter((one) => !code.isAlgorithm || !stage.leads.includes(one)).map(coverOf));
  return [
    `## 0. ${stage.title}`,
    '',
    STAGE_GAP,
    '',
    ...runs,
    ...(leads.length ? signatureLines(await signatureIn(code, stage.leads[0])) : []),
    ...listLine('Code', leads),
    ...listLine(
      'Helpers',
      helpers.filter((symbol) => !leads.includes(symbol)),
    ),
    ...listLine(
      'Covers',
      covers.filter((cover) => needed.has(cover)),
    ),
  ];
}

const label = (text: string): string => oneLine(text.replace(/[^\p{L}\d_ .,:/'-]+/gu, ' '), 60);

export function diagramLines({ stages, flows }: Layout): string[] {
  const id = (stage: Grouping): string => `s${stages.indexOf(stage) + 1}`;
  const edges = [...groupBy(flows, ({ from, to }) => id(from) + id(to)).values()].flatMap((same) => {
    const flow = same.find((one) => one.label) ?? same[0];
    const text = flow?.label ? `|${label(flow.label)}|` : '';
    return flow ? `  ${id(flow.from)} ${flow.isAside ? '-.->' : '-->'}${text} ${id(flow.to)}` : [];
  });
  const nodes = stages.map((stage) => `  ${id(stage)}["${label(stage.title)}"]`);
  return ['```mermaid', 'flowchart TD', ...nodes, ...edges, '```'];
}
