import { posix } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { asArray, asObject, asString, asText, parseJson } from '../../../base/text/json.ts';
import { foldersAbove, under } from '../../code/resolve.ts';
import type { Language } from '../language.ts';

const { dirname, join } = posix;
const SCRIPT_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];

export const resolver: Language['resolver'] = ({ sources, files, first, manifests }) => {
  const packages = manifests('package.json', (text) => asString(asObject(parseJson(text)).name));

  function script(path: string): string[] {
    const stem = path.replace(/\.[cm]?jsx?$/, '');
    const spellings = [stem, join(path, 'index')].flatMap((base) => SCRIPT_ENDINGS.map((ending) => base + ending));
    return first([path, ...spellings]);
  }

  const compilerOptions = new Map<string, Record<string, unknown>>();

  function aliased(importer: string, module: string): string[] {
    const names = ['tsconfig.json', 'tsconfig.base.json', 'jsconfig.json'];
    const configs = foldersAbove(importer).flatMap((folder) => names.map((name) => join(folder, name)));
    return configs
      .filter((config) => files.has(config))
      .flatMap((config) => {
        const options =
          compilerOptions.get(config) ?? asObject(asObject(parseJsonc(sources.read(config) ?? '')).compilerOptions);
        compilerOptions.set(config, options);
        const targets = Object.entries(asObject(options.paths)).flatMap(([pattern, paths]) => {
          const prefix = pattern.replace(/\*$/, '');
          if (prefix === pattern ? module !== pattern : !module.startsWith(prefix)) return [];
          return asArray(paths).map((path) => asText(path).replace('*', () => module.slice(prefix.length)));
        });
        return [...targets, ...(options.baseUrl ? [module] : [])].map((target) =>
          join(dirname(config), asText(options.baseUrl), target),
        );
      });
  }

  function resolve(importer: string, module: string): string[] {
    if (module.startsWith('.')) return script(join(dirname(importer), module).replace(/\/$/, ''));
    const candidates = aliased(importer, module);
    const [folder, rest] = under(packages, module) ?? [];
    if (folder !== undefined) {
      const { main, exports } = asObject(parseJson(sources.read(join(folder, 'package.json')) ?? ''));
      const entry = rest || asText(exports) || asText(asObject(exports)['.']) || asText(main) || 'index';
      const unbuilt = join('src', entry.replace(/^(?:\.\/)?(?:dist|lib|build)\//, ''));
      candidates.push(join(folder, entry), join(folder, unbuilt));
    }
    return candidates.flatMap(script).slice(0, 1);
  }

  return { resolve };
};
