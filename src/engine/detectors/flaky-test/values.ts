import { normalise } from '../../../evidence/results/normalise.ts';

const SHAPE_CHARACTERS = 80;
const ERROR_CODE = / ?\[[A-Z_]+\]/;
const VALUE = /'[^']*'|"[^"]*"|[[{(].*|-?\d[\d.]*(?:e[-+]?\d+)?|\b(?:[Tt]rue|[Ff]alse|None|null|undefined)\b/g;

type Failed = { reason?: string; line?: number };

/** A failure without its values: equal where one assertion fails with different ones. */
export const shapeOf = ({ reason = '', line }: Failed): string =>
  `${line} ${normalise(reason).replace(ERROR_CODE, '').replace(VALUE, '#').slice(0, SHAPE_CHARACTERS)}`;

export const differ = (one: string, other: string): boolean => normalise(one) !== normalise(other);

/** Every number keeps to one direction, and nothing else changes: as when each edit brings a result closer. */
function isSteady(reasons: string[]): boolean {
  const NUMBER = /-?\d+(?:\.\d+)?/g;
  if (new Set(reasons.map((reason) => reason.replace(NUMBER, '#'))).size > 1) return false;
  const rows = reasons.map((reason) => reason.match(NUMBER)?.map(Number) ?? []);
  return (rows[0] ?? []).every((_, column) => {
    const moves = rows.slice(1).map((row, index) => Math.sign((row[column] ?? 0) - (rows[index]?.[column] ?? 0)));
    return !moves.includes(1) || !moves.includes(-1);
  });
}

/** One assertion's values changed at least twice, and in no one direction. */
export function wander(failures: Failed[]): boolean {
  return [...new Set(failures.map(shapeOf))].some((shape) => {
    const alike = failures.filter((one) => shapeOf(one) === shape).map(({ reason = '' }) => normalise(reason));
    return alike.filter((reason, index) => reason !== alike[index - 1]).length > 2 && !isSteady(alike);
  });
}
