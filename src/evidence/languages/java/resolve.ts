import { posix } from 'node:path';
import type { Language } from '../language.ts';

const { basename, dirname } = posix;

export const resolver: Language['resolver'] = ({ sources, folders, inFolder }) => {
  const javaPackage = (path: string): string[] =>
    folders.filter((folder) => `/${folder}`.endsWith(`/${path}`)).flatMap((dir) => inFolder(dir, '.java'));

  function resolve(_importer: string, module: string): string[] {
    const parts = module.split('.');
    const type = parts.findIndex((part) => /^[A-Z]/.test(part));
    if (type < 0) return javaPackage(parts.join('/'));
    return javaPackage(parts.slice(0, type).join('/')).filter((path) => basename(path, '.java') === parts[type]);
  }

  return {
    resolve,
    neighbours(path) {
      const name = /^package[ \t]+([\w.]+)/m.exec(sources.read(path) ?? '')?.[1];
      const twin = dirname(path).replace('src/test/', 'src/main/');
      return name ? resolve(path, name) : [dirname(path), twin].flatMap((folder) => inFolder(folder, '.java'));
    },
  };
};
