import { normalise } from '../../../evidence/results/normalise.ts';

const SHAPE_CHARACTERS = 48;
const VALUE = /'[^']*'|"[^"]*"|[[{(].*|-?\d[\d.]*(?:e[-+]?\d+)?|\b(?:[Tt]rue|[Ff]alse|None|null|undefined)\b/g;

/** A failure's reason without its values: equal where one assertion fails with different ones. */
export const shapeOf = (reason: string): string => normalise(reason).replace(VALUE, '#').slice(0, SHAPE_CHARACTERS);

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
export function wander(reasons: string[]): boolean {
  return [...new Set(reasons.map(shapeOf))].some((shape) => {
    const alike = reasons.filter((reason) => shapeOf(reason) === shape).map(normalise);
    return alike.filter((reason, index) => reason !== alike[index - 1]).length > 2 && !isSteady(alike);
  });
}
