// The ways in which a function may run although no name leads to it.

import { posix } from 'node:path';
import { groupBy } from '../../base/text/collections.ts';
import { type Definition, identifiersIn, type Outline } from '../../evidence/code/definition.ts';
import { isPublic } from '../../evidence/code/exports.ts';
import { foldersAbove } from '../../evidence/code/resolve.ts';
import { languageOf } from '../../evidence/languages/registry.ts';
import { hasMain } from './entries.ts';
import type { Survey } from './survey.ts';

const CALLS_BY_NAME =
  /\b(?:getattr|globals|locals|eval|MethodByName|getMethod|getDeclaredMethod)\(|\w\[[A-Za-z_$][\w$.]{0,60}(?:\[\d\])?\](?:\?\.)?\(/;
const LOADS_BY_NAME =
  /\b(?:import_module|__import__|Class\.forName|ServiceLoader\.load|import\.meta\.glob)\(|(?<![.\w])(?:require|import)\((?:[\w`]|[^)\n]{0,80}\+)/;
const FRAMEWORK_MARK =
  /^(?:export )?@(?!staticmethod|classmethod|property|dataclass|functools|lru_cache|cache|Suppress|Deprecated|SafeVarargs|Override|FunctionalInterface)|^#\[(?!inline|allow|must_use|cfg|derive|doc|deprecated|macro_export|repr|non_exhaustive)/;
const HAS_BASE = /\b(?:class|interface|enum|record) [^{]{0,300}\b(?:extends|implements)\b|\bclass \w+\((?!object\)|\))/;
const ROUTED = /(?:^|\/)(?:pages|routes)\/.*\.[jt]sx?$|(?:^|\/)app\/(?:.*\/)?(?:page|layout|route)\.[jt]sx?$/;
const MAY_NAME_CODE = /(?:\.(?:html|vue|svelte|astro|toml|cfg|ya?ml|sh)|package\.json|Makefile|Dockerfile|Procfile)$/;
const MANIFEST = /\/(?:package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml)$/;
const CODE_FILE = /(?<![\w.-])[\w.-]{1,80}\.(?:[cm]?[jt]sx?|py)\b/g;

/** Says how a function that nothing calls by name might still run. Undefined if it cannot. */
type Doubt = (definition: Definition) => string | undefined;
/** `running` are the files that the entry points load. */
type Mapped = Survey & { files: Map<string, Outline>; running: Map<string, Outline> };

export const familyOf = (path: string): string | undefined => languageOf(path)?.title;

/** For each file, the first place where reached code matches the pattern. Go's `f[T](x)` is not a dynamic call. */
function sitesOf(pattern: RegExp, { reached }: Survey): Map<string, string> {
  const sites = new Map<string, string>();
  for (const { path, code, line } of reached.keys()) {
    const match = sites.has(path) ? null : pattern.exec(code);
    if (match && !(path.endsWith('.go') && match[0].includes('[')))
      sites.set(path, `${path}:${line + code.slice(0, match.index).split('\n').length - 1}`);
  }
  return sites;
}

const typesIn = ({ reached }: Survey): Map<string | undefined, Definition[]> =>
  groupBy(
    [...reached.keys()].filter(({ kind, name }) => kind === 'type' || (kind === 'function' && /^[A-Z]/.test(name))),
    ({ name }) => name,
  );

function byComputedName(mapped: Mapped): Doubt {
  const { graph, running } = mapped;
  const [calls, loads, types] = [sitesOf(CALLS_BY_NAME, mapped), [...sitesOf(LOADS_BY_NAME, mapped)], typesIn(mapped)];
  const [whole, inPart] = [new Map(calls), new Map<string, string>()];
  for (const [path, site] of calls) {
    for (const { from, name } of running.get(path)?.imports ?? []) {
      for (const other of graph.resolve(path, from)) (name === '*' ? whole : inPart).set(other, site);
      if (path.endsWith('.py'))
        for (const other of graph.resolve(path, from.replace(/(?<!\.)$/, '.') + name)) whole.set(other, site);
    }
  }
  return ({ path, owner }) => {
    const call = whole.get(path) ?? (types.has(owner) ? inPart.get(path) : undefined);
    if (call) return `${call} calls by a computed name`;
    const load = running.has(path) ? undefined : loads.find(([other]) => familyOf(other) === familyOf(path));
    return load && `${load[1]} loads code by a computed name`;
  };
}

/** `import * as all`, and then `all[name]` or `Object.values(all)`. */
function asWholeModule({ graph, running }: Mapped): Doubt {
  const takers = new Map<string, string>();
  for (const { path, imports, definitions } of running.values()) {
    for (const { from, name, as } of languageOf(path)?.hasModuleObjects ? imports : []) {
      if (name !== '*' || !as || !/^\w+$/.test(as)) continue;
      const handedOn = new RegExp(`(?<![\\w$])(?<!\\w\\.)${as}\\b(?![.(:]|\\?\\.)`);
      if (definitions.some(({ code }) => handedOn.test(code)))
        for (const other of graph.resolve(path, from)) takers.set(other, path);
    }
  }
  return ({ path, owner }) =>
    !owner && takers.has(path) ? `${takers.get(path)} uses its module as a whole` : undefined;
}

/** Imports that could not be resolved, such as through a bundler's alias or a path added at run time. */
function byUnresolvedImport({ graph, running }: Mapped): Doubt {
  const importers = new Map<string, string>();
  for (const { path, imports } of running.values()) {
    for (const { from, name } of imports) {
      if (graph.resolve(path, from).length) continue;
      const last = /(\w+)(?:\.[cm]?[jt]sx?)?$/.exec(from.slice(-100))?.[1];
      importers.set(`${last}#${/^(?:default|\*)$/.test(name) ? '' : name}`, path);
    }
  }
  return ({ path, name, owner }) => {
    const module = /(\w+)(?:\/(?:index|__init__|mod))?\.\w+$/.exec(path.slice(-100))?.[1];
    const importer =
      importers.get(`${module}#${owner ?? name}`) ?? (running.has(path) ? undefined : importers.get(`${module}#`));
    const isKin = importer && familyOf(importer) === familyOf(path) && !/\.(?:go|java)$/.test(path);
    return isKin ? `${importer} imports it by a path that could not be followed` : undefined;
  };
}

function byFramework(mapped: Mapped): Doubt {
  const types = typesIn(mapped);
  return (definition) => {
    const { path, owner, code, parent } = definition;
    const type = types.get(owner)?.find((one) => one.path === path || path.endsWith('.go'));
    if (FRAMEWORK_MARK.test(code) || (parent?.kind === 'type' && !type && FRAMEWORK_MARK.test(parent.code)))
      return 'its decorator may hand it to a framework';
    if (path.endsWith('.py') && definition.name.startsWith('test_')) return 'a test runner may call it';
    if (ROUTED.test(path) && code.startsWith('export ')) return 'a framework may load its file as a route';
    const mayOverride = type && (path.endsWith('.go') ? isPublic(definition) : HAS_BASE.test(type.code));
    return mayOverride && !/^(?:private |#)/.test(code)
      ? 'it may be called through an interface or a base class'
      : undefined;
  };
}

function byLibraryUsers(mapped: Mapped): Doubt {
  const { starts, running } = mapped;
  const packages = starts.flatMap(
    ({ kind, path }) => (kind === 'file' && /^(.*\/)__init__\.py$/.exec(path)?.[1]) || [],
  );
  const offered = starts.filter((start) => start.kind !== 'file' && start.name !== 'main' && isPublic(start));
  const libraries = new Set(offered.filter(({ kind }) => kind !== 'variable').map(({ path }) => familyOf(path)));
  const types = typesIn(mapped);
  return (definition) => {
    const { path, owner } = definition;
    if (!isPublic(definition)) return undefined;
    if (types.has(owner) && running.has(path) && libraries.has(familyOf(path)))
      return 'the library may hand its type to a caller';
    const isOpen = packages.some((folder) => path.startsWith(folder)) && !/\/_(?!_)/.test(path);
    return isOpen && !owner?.startsWith('_') ? "the package's users may import it" : undefined;
  };
}

function asProgram({ graph, running, files }: Mapped): Doubt {
  const namers = new Map<string, string>();
  for (const path of graph.sources.paths.filter((other) => MAY_NAME_CODE.test(other)))
    for (const [name] of (graph.sources.read(path) ?? '').matchAll(CODE_FILE)) namers.set(name, path);
  for (const { path, text } of running.values())
    for (const [, name = ''] of text.matchAll(
      /(?<!from |import |require\(|import\()["'`](?:[\w.-]{1,80}\/){0,8}([\w.-]{1,80}\.\w{2,3})["'`]/g,
    ))
      namers.set(name, path);
  const programs = new Set(
    [...files.values()]
      .filter(({ path, text }) => text.startsWith('#!') || hasMain(path, text))
      .map(({ path }) => path),
  );
  return ({ path, name }) => {
    const isLoaded = running.has(path);
    if (programs.has(path) && (!isLoaded || /^_*main_*$/.test(name)))
      return `${path} is a program of its own, which --entry can add`;
    const namer = isLoaded ? undefined : namers.get(path.slice(path.lastIndexOf('/') + 1));
    return namer && `${namer} names its file`;
  };
}

function inAnotherPackage({ graph, running }: Mapped): Doubt {
  const used = new Set([...running.keys()].flatMap(foldersAbove));
  const manifests = graph.sources.paths.filter((path) => MANIFEST.test(path));
  const unused = new Set(manifests.map((path) => posix.dirname(path)).filter((folder) => !used.has(folder)));
  return ({ path }) => {
    const folder = foldersAbove(path).find((above) => unused.has(above));
    return folder && `${folder} is a package of its own, whose start --entry can add`;
  };
}

/** Rust's macros, `#[path]` and conditional modules bind names in ways that are not followed. */
function byRustName({ reached, running, files }: Mapped): Doubt {
  const blocks = [...running.values()].flatMap(({ definitions }) => definitions.filter(({ kind }) => kind === 'group'));
  const rust = [...reached.keys(), ...blocks].filter(({ path, kind }) => path.endsWith('.rs') && kind !== 'type');
  const words = new Set(
    rust.flatMap(({ code, kind }) => (kind === 'group' ? (code.match(/\b\w+(?=!)/g) ?? []) : [...identifiersIn(code)])),
  );
  const movesModules = rust.some(({ code }) => /#\[(?:cfg_attr\(.*)?path\b/.test(code));
  return ({ path, name, owner }) => {
    const key = owner ?? name;
    const isFollowed = files.get(path)?.definitions.some((one) => one.name === key && reached.has(one));
    const isUsed = path.endsWith('.rs') && words.has(key) && !isFollowed && (movesModules || running.has(path));
    return isUsed ? `reached code uses the name ${key}, which could not be followed` : undefined;
  };
}

function byQuotedName({ running }: Mapped): Doubt {
  return ({ path, name }) => {
    const text = running.get(path)?.text;
    // An item on a line of its own is most likely one of `__all__`.
    const isQuoted = text && /^\w{3,}$/.test(name) && new RegExp(`["'\`]${name}["'\`](?!,\\s*$)`, 'm').test(text);
    return isQuoted ? 'its name is in a string in its file' : undefined;
  };
}

export function doubter(survey: Survey, outlines: readonly Outline[]): Doubt {
  const files = new Map(outlines.map((file) => [file.path, file]));
  const loaded = new Set([...survey.reached.keys()].map(({ path }) => path));
  const mapped = { ...survey, files, running: new Map([...files].filter(([path]) => loaded.has(path))) };
  const doubts = [
    inAnotherPackage,
    asProgram,
    byComputedName,
    asWholeModule,
    byUnresolvedImport,
    byFramework,
    byLibraryUsers,
    byRustName,
    byQuotedName,
  ].map((make) => make(mapped));
  return (definition) => doubts.reduce<string | undefined>((found, doubt) => found ?? doubt(definition), undefined);
}
