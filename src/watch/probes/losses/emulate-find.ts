import type { Stats } from 'node:fs';
import { basename } from 'node:path';
import { matchesWildcard } from '../../../evidence/destruction/wildcards.ts';
import type { Command } from '../../../evidence/shell/command.ts';
import type { Disk } from './disk.ts';

const MAX_VISITS = 50_000;
const MAX_ARGS = 200;

type Entry = { path: string; shown: string; stats: Stats; chosen?: boolean; pruned?: boolean };
/** Undefined is "perhaps": a file's age or owner may be anything by the time that the command is let through. */
type Test = (entry: Entry) => boolean | undefined;

const ACTION = /^-(?:delete|print0?|printf|(?:exec|ok)(?:dir)?)$/;
const WITHOUT_VALUE =
  /^-(?:depth|xdev|mount|follow|daystart|true|readable|writable|executable|nouser|nogroup|ls|quit)$/;

/** The paths that a `find` would act on or print. Undefined where it has a test that we cannot follow. */
export function emulateFind(
  { args: all }: Command,
  disk: Disk,
  locate: (text: string) => string[],
): string[] | undefined {
  const args = all.filter((arg) => !/^-[HLPE]$/.test(arg));
  if (args.length > MAX_ARGS || args.some((arg) => /^-i?regex$/.test(arg))) return undefined;
  const split = args.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = split < 0 ? args : args.slice(0, split);
  const expression = split < 0 ? [] : args.slice(split);
  const depthOf = (option: string, otherwise: number): number =>
    expression.includes(option) ? Number(expression[expression.indexOf(option) + 1]) : otherwise;
  const [min, max] = [depthOf('-mindepth', 0), depthOf('-maxdepth', 64)];
  const acts = expression.some((arg) => ACTION.test(arg));
  const test = readExpression([...expression], disk);
  const found: string[] = [];
  let visits = 0;
  const visit = (path: string, shown: string, depth: number): void => {
    const stats = ++visits < MAX_VISITS ? disk.stat(path) : undefined;
    if (!stats) return;
    const entry: Entry = { path, shown, stats };
    const passed = depth >= min && test(entry) !== false;
    if (acts ? entry.chosen : passed) found.push(path);
    const skipped = entry.pruned || basename(path) === '.git' || disk.isExpendable(path);
    if (!stats.isDirectory() || depth >= max || skipped) return;
    for (const { name } of disk.list(path)) visit(`${path}/${name}`, `${shown.replace(/\/$/, '')}/${name}`, depth + 1);
  };
  for (const start of starts.length ? starts : ['.'])
    for (const path of locate(start)) visit(disk.real(path), start, 0);
  return found;
}

/** Reads find's grammar from the front of `args`, using them up. */
function readExpression(args: string[], disk: Disk): Test {
  const choices: Test[][] = [[]];
  while (args.length) {
    const next = args[0];
    if (next === ')' || next === '-o' || next === '-or' || next === '-a' || next === '-and') args.shift();
    else choices.at(-1)?.push(readTest(args, disk));
    if (next === ')') break;
    if (next === '-o' || next === '-or') choices.push([]);
  }
  const until =
    (decisive: boolean, tests: Test[]): Test =>
    (entry) => {
      let result: boolean | undefined = !decisive;
      for (const test of tests) {
        const value = test(entry);
        if (value === decisive) return decisive;
        if (value === undefined) result = undefined;
      }
      return result;
    };
  return until(
    true,
    choices.map((tests) => until(false, tests)),
  );
}

function readTest(args: string[], disk: Disk): Test {
  const name = args.shift() ?? '';
  if (name === '(') return readExpression(args, disk);
  if (name === '!' || name === '-not') {
    const inner = readTest(args, disk);
    return (entry) => {
      const value = inner(entry);
      return value === undefined ? undefined : !value;
    };
  }
  if (ACTION.test(name)) {
    if (/exec|ok/.test(name)) while (args.length && !/^[;+]$/.test(args.shift() ?? ''));
    if (name === '-printf') args.shift();
    return (entry) => Object.assign(entry, { chosen: true }).chosen;
  }
  if (name === '-prune') return (entry) => Object.assign(entry, { pruned: true }).pruned;
  if (name === '-empty') return ({ path, stats }) => (stats.isDirectory() ? disk.list(path).length : stats.size) === 0;
  if (WITHOUT_VALUE.test(name)) return () => true;
  const value = args.shift() ?? '';
  const fold = (text: string): string => (name.startsWith('-i') ? text.toLowerCase() : text);
  if (/^-i?name$/.test(name)) return ({ shown }) => matchesWildcard(fold(value), fold(basename(shown)));
  if (/^-i?(?:path|wholename)$/.test(name)) return ({ shown }) => matchesWildcard(fold(value), fold(shown));
  if (/^-x?type$/.test(name))
    return ({ stats }) => value.includes(stats.isDirectory() ? 'd' : stats.isFile() ? 'f' : 'l');
  if (name === '-size' && /^0c?$/.test(value)) return ({ stats }) => stats.size === 0;
  return () => (/depth$/.test(name) ? true : undefined);
}
