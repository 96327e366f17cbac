import { groupBy } from '../../base/text/collections.ts';
import { oneLine } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { foldersAbove } from '../../evidence/code/resolve.ts';
import { type Parameter, type Signature, signatureOf } from '../../evidence/code/signature.ts';
import { symbolOf } from '../../evidence/code/symbols.ts';
import { GAP } from '../../watch/map/document.ts';
import type { Survey } from '../../watch/map/survey.ts';
import { stagesByFunction } from './by-function.ts';
import { stagesByModule } from './by-module.ts';
import { callsIn, type Grouping, heaviest, type Layout } from './calls.ts';

/** Up to this many functions, a draft names every one. Beyond it, stages cover files and folders. */
export const MAX_NAMED = 120;
const MAX_FOR_STEPS = 60;
const MAX_INPUTS = 4;

export const PURPOSE_GAP = `${GAP} the purpose, in one sentence._`;
export const STAGE_GAP = `${GAP} what this stage does, in plain words, with a metaphor._`;

export const span = (text: string): string => `\`${text}\``;
const quoted = (text: string): string => span(oneLine(redact(text), 48).replaceAll('`', "'"));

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
  const typed = ({ name, type }: Parameter): string => quoted(type ? `${name}: ${type}` : name);
  const more = inputs.length > MAX_INPUTS ? ` and ${inputs.length - MAX_INPUTS} more` : '';
  return [
    `- In: ${inputs.slice(0, MAX_INPUTS).map(typed).join(', ') || 'no arguments'}${more}`,
    `- Out: ${output ? quoted(output) : 'its effects only'}`,
    ...(comment ? [`- Its comment: ${asProse(comment, 160)}`] : []),
  ];
}

export function layoutOf(code: Survey): Layout {
  const { routines, starts } = code;
  const files = new Set(routines.map(({ path }) => path));
  const isSmall = routines.length <= MAX_FOR_STEPS || files.size <= 3;
  const layout = (isSmall ? stagesByFunction : stagesByModule)(code, callsIn(code));
  if (layout.stages.length) return layout;
  const leads = starts.filter(({ kind }) => kind === 'file').slice(0, 1);
  return { stages: [{ title: 'Start', leads, members: routines }], flows: [] };
}

/** For each stage, the fewest files and folders that hold its code. A narrower path in another stage wins over them. */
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

export async function stageLines(code: Survey, stage: Grouping, number: number, covers?: string[]): Promise<string[]> {
  const leads = stage.leads.map(symbolOf);
  const helpers = stage.members.map(symbolOf).filter((symbol) => !leads.includes(symbol));
  return [
    `## ${number}. ${stage.title}`,
    '',
    STAGE_GAP,
    '',
    ...signatureLines(await signatureIn(code, stage.leads[0])),
    ...listLine('Code', leads),
    ...(covers ? listLine('Covers', covers) : listLine('Helpers', helpers)),
    '',
  ];
}

const label = (text: string): string => oneLine(text.replace(/[^\p{L}\d_ .,:-]+/gu, ' '), 40);

/** A type of the project's own says more than a parameter's name, and `string` says less. */
function handedOver(inputs: Parameter[]): string {
  const types = inputs.map(({ type }) => /^[*&[\]]*(?:mut )?(?:\w+\.)?([A-Z]\w{2,})$/.exec(type ?? '')?.[1]);
  const own = types.find((type) => type && !/^(?:String|Self|Any|Context|Object|Function|Logger|Time)$/.test(type));
  return (
    own ??
    inputs
      .slice(0, 2)
      .map(({ name }) => label(name))
      .join(', ')
  );
}

export async function diagramLines(code: Survey, { stages, flows }: Layout): Promise<string[]> {
  const id = (stage: Grouping): string => `s${stages.indexOf(stage) + 1}`;
  const edges = new Map<string, string>();
  for (const { from, to, variable, into } of flows) {
    const text =
      label(variable ?? handedOver((await signatureIn(code, into)).inputs)) || label(`calls ${into?.name ?? ''}`);
    if (!edges.has(id(from) + id(to))) edges.set(id(from) + id(to), `  ${id(from)} -->|${text}| ${id(to)}`);
  }
  const nodes = stages.map((stage) => `  ${id(stage)}["${label(stage.title)}"]`);
  return ['```mermaid', 'flowchart TD', ...nodes, ...edges.values(), '```'];
}
