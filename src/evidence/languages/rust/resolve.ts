import { posix } from 'node:path';
import { foldersAbove, under } from '../../code/resolve.ts';
import type { Language } from '../language.ts';

const { dirname, join } = posix;

export const resolver: Language['resolver'] = ({ first, manifests }) => {
  const crates = manifests('Cargo.toml', (text) => /^name *= *"([^"\n]+)"/m.exec(text)?.[1]?.replaceAll('-', '_'));

  function resolve(importer: string, module: string): string[] {
    const [head = '', ...rest] = module.split('::');
    const isRoot = /(?:^|\/)(?:(?:mod|lib|main)|(?:tests|bin|examples)\/[^/]+)\.rs$/.test(importer);
    const own = isRoot ? dirname(importer) : importer.slice(0, -'.rs'.length);
    const crate = foldersAbove(importer).find((folder) => first([join(folder, 'lib.rs'), join(folder, 'main.rs')])[0]);
    const other = under(crates, head);
    const known = new Map([
      ['self', own],
      ['super', dirname(own)],
      ['crate', crate ?? own],
    ]);
    const starts = other ? [join(other[0], 'src')] : [known.get(head) ?? join(own, head)];
    // An inline module says `super` for its own file, and `use crate::a;` makes `a::f` a path from the crate's root.
    if (head === 'super') starts.push(own);
    else if (!other && !known.has(head)) starts.push(join(crate ?? own, head));
    return starts.flatMap((start) => {
      const path = join(start, ...rest.map((part) => (part === 'super' ? '..' : part)));
      return first([`${path}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => join(path, name))]);
    });
  }

  return { resolve };
};
