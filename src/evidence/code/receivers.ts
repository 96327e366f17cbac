// Which type stands before the dot, read from declarations. It follows fields, variables and results, and no further.

import { posix } from 'node:path';
import { groupBy } from '../../base/text/collections.ts';
import { type Definition, identifiersIn } from './definition.ts';
import { pastBracket } from './mentions.ts';

const MAX_HOPS = 4;
const MAX_IMPLEMENTATIONS = 5;
const SELF = /^(?:this|self|cls|Self)$/;
const ABSTRACT = /^[^{\n]*\b(?:interface|trait|Protocol)\b/;

/** `foreign` is a type that the project does not define. */
type Type = Definition | 'foreign' | undefined;
type Link = { name: string; called: boolean };

/** `a.b(x).c[0]` as a, b and c. Empty where the text ends in anything else. */
function chainAtEnd(text: string): Link[] {
  let flat = text.slice(-300);
  for (let before = ''; before !== flat; ) {
    before = flat;
    flat = flat.replace(/\([^()]*\)/g, '\0').replace(/\[[^[\]]*\]/g, '');
  }
  const chain = /(?<![\w$#])(?:#?[\w$]+\0?[?!]?\s*(?:\.|::)\s*)*#?[\w$]+\0?[?!]?\s*$/.exec(flat)?.[0] ?? '';
  return [...chain.matchAll(/(#?[\w$]+)(\0)?/g)].map(([, name = '', call]) => ({ name, called: !!call }));
}

/** What a type extends, implements or embeds. */
const baseNames = ({ code, path }: Definition): Set<string> =>
  identifiersIn(
    path.endsWith('.go') ? (code.match(/^\s*[*\w.]+\s*$/gm) ?? []).join(' ') : (code.split(/\{|:\s*\n/, 1)[0] ?? ''),
  );

function resultText({ code, name }: Definition): string {
  const named = code.search(new RegExp(`(?<![\\w$@.])${name.replaceAll('$', '\\$')}\\b[^(\\n]{0,80}\\(`));
  if (named < 0) return '';
  const after = code.slice(pastBracket(code, code.indexOf('(', named))).split(/\{|=>|\n/, 1)[0] ?? '';
  return /\w/.test(after) ? after : (/(\w+)(?:<.*>)? $/.exec(code.slice(Math.max(0, named - 100), named))?.[1] ?? '');
}

/** Gives the methods that `.name` at an offset of a function may mean. Undefined where the type cannot be told. */
export function methodFinder(
  known: readonly Definition[],
): (user: Definition, name: string, offset: number) => Definition[] | undefined {
  const types = groupBy(
    known.filter(({ kind }) => kind === 'type'),
    ({ name }) => name,
  );
  const byName = groupBy(known, ({ name }) => name);
  const byOwner = groupBy(known, ({ owner }) => owner);

  function nearest(some: readonly Definition[], { path }: Definition): Definition[] {
    const inFile = some.filter((one) => one.path === path);
    const inFolder = some.filter((one) => posix.dirname(one.path) === posix.dirname(path));
    return [inFile, inFolder].find((list) => list.length) ?? [...some];
  }
  const typeNamed = (name: string | undefined, from: Definition): Definition | undefined =>
    nearest(types.get(name ?? '') ?? [], from)[0];
  function typeIn(text: string, from: Definition): Type {
    const words = [...identifiersIn(text)];
    const own = words.map((word) => typeNamed(word === 'Self' ? from.owner : word, from)).find(Boolean);
    return own ?? (words.some((word) => /^(?!Any$)[A-Z][a-z]/.test(word)) ? 'foreign' : undefined);
  }
  function lineage(type: Definition): Definition[] {
    const all = new Set([type]);
    // Iteration also visits the bases that it adds.
    for (const one of all) for (const name of baseNames(one)) all.add(typeNamed(name, one) ?? one);
    return [...all];
  }
  const membersOf = (type: Definition): Definition[] =>
    (byOwner.get(type.name) ?? []).filter((member) => typeNamed(type.name, member) === type);
  const methodsOf = (type: Definition, name: string): Definition[] =>
    lineage(type)
      .map((one) => membersOf(one).filter((member) => member.name === name && member.kind === 'function'))
      .find((found) => found.length) ?? [];

  function declared(name: string, scope: Definition, hops: number): Type {
    const word = `(?<![\\w$])(?<!(?<!self|this)\\.)${name.replaceAll('$', '\\$')}`;
    const annotation = scope.path.endsWith('.java')
      ? `([A-Z][\\w.]*(?:<[^=;()]{0,80}>)?)(?:\\[\\])? ${word}\\b`
      : `${word}${scope.path.endsWith('.go') ? ' +(?=[*[\\w])' : '[?!]?: *'}([^,()=;{}\\n]{1,80})`;
    const [, annotated = ''] = new RegExp(annotation).exec(scope.code) ?? [];
    const stated = typeIn(annotated, scope);
    if (stated) return stated;
    const assigned = new RegExp(`${word}(?:, *\\w+)* *:?= *(?:await |new |&)?([\\w$.:]+)([({])?`).exec(scope.code);
    const [, value = '', opening] = assigned ?? [];
    const chain = chainAtEnd(value + (opening ? '()' : ''));
    return chain.length === 1 && chain[0]?.name === name && !opening ? undefined : typeOf(chain, scope, hops + 1);
  }

  function follow(type: Definition, { name }: Link, hops: number): Type {
    const [method] = methodsOf(type, name);
    if (method) return typeIn(resultText(method), method);
    const holders = lineage(type).flatMap((one) => [
      one,
      ...membersOf(one).filter((member) => member.name === name || /^(?:constructor|__init__)$/.test(member.name)),
    ]);
    return holders.reduce<Type>((found, holder) => found ?? declared(name, holder, hops), undefined);
  }

  function typeOf([head, ...rest]: Link[], user: Definition, hops: number): Type {
    if (!head || hops > MAX_HOPS) return undefined;
    const resultOf = ({ name, called }: Link): Type => {
      const [maker] = nearest(called ? (byName.get(name) ?? []).filter(({ owner }) => !owner) : [], user);
      return typeNamed(name, user) ?? (maker && typeIn(resultText(maker), maker));
    };
    const own = typeNamed(user.owner, user);
    let type: Type = SELF.test(head.name) ? own : head.called ? undefined : declared(head.name, user, hops);
    type ??= resultOf(head) ?? (own && user.path.endsWith('.java') ? follow(own, head, hops) : undefined);
    for (const [index, link] of rest.entries()) {
      if (type === 'foreign') return undefined;
      // An unknown head may be a module.
      type = type ? follow(type, link, hops) : index === 0 ? resultOf(link) : undefined;
    }
    return type;
  }

  return (user, name, offset) => {
    const type = typeOf(chainAtEnd(user.code.slice(Math.max(0, offset - 300), offset)), user, 0);
    if (!type) return undefined;
    if (type === 'foreign') return [];
    const isAbstract = ABSTRACT.test(type.code);
    const overrides = (byName.get(name) ?? []).filter((method) => {
      const owner = method.kind === 'function' && typeNamed(method.owner, method);
      if (!owner || owner === type) return false;
      // Go and Rust do not say in a type what it implements, and one that only embeds another overrides nothing.
      if (/\.(?:go|rs)$/.test(type.path)) return isAbstract;
      return lineage(owner).includes(type);
    });
    const near = type.path.endsWith('.go') ? nearest(overrides, type) : overrides;
    const found = [...methodsOf(type, name), ...(near.length > MAX_IMPLEMENTATIONS ? [] : near)];
    return found.length ? [...new Set(found)] : undefined;
  };
}
