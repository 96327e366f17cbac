import { posix } from 'node:path';
import { under } from '../../code/resolve.ts';
import type { Language } from '../language.ts';

const { dirname, join } = posix;

export const resolver: Language['resolver'] = ({ inFolder, manifests }) => {
  const goModules = manifests('go.mod', (text) => /^module[ \t]+(\S+)/m.exec(text)?.[1]);

  function resolve(_importer: string, module: string): string[] {
    const found = under(goModules, module);
    return found ? inFolder(join(...found), '.go').filter((path) => !path.endsWith('_test.go')) : [];
  }

  return { resolve, neighbours: (path) => inFolder(dirname(path), '.go') };
};
