/** What a file's or a target's name says about it. */
import { matchesGlob } from './wildcards.ts';

const BUILD_FOLDER =
  /^(?:node_modules|bower_components|__pycache__|__pypackages__|site-packages|dist|dist-[\w-]+|coverage|htmlcov|storybook-static|playwright-report|test-results|allure-results|DerivedData|Pods|CMakeFiles|cmake-build-[\w-]+|bazel-[\w-]+|_build|_site|zig-(?:out|cache)|elm-stuff|cdk\.out|\.?venv[\w.-]*|[\w.-]+\.(?:egg-info|dist-info|dSYM)|\.[\w-]*cache|\.(?:next|nuxt|output|svelte-kit|astro|angular|turbo|vite|expo|docusaurus|nx|swc|tox|nox|eggs|hypothesis|ipynb_checkpoints|nyc_output|gradle|build|dart_tool|stack-work|terraform|serverless|aws-sam|pnpm-store|venv|vs|cxx|coverage))$/;
/** Usually output, but some projects keep source under these names. */
const LIKELY_BUILD_FOLDER =
  /^(?:build|build[-_][\w-]+|out|target|bin|obj|vendor|deps|gen|generated|__generated__|\.?te?mp|\.?te?mp[-_.][\w.-]+|caches?|logs?|Debug|Release)$/;
const BY_PRODUCT =
  /(?:\.(?:py[co]|o|obj|a|so|dylib|dll|exe|class|jar|war|whl|tsbuildinfo|[cm]?js\.map|css\.map|d\.ts\.map|log|log\.\d+|tmp|temp|swp|swo|orig|rej|pid|sock|lock|lockb|gcda|gcno|prof|profraw|aux|toc|cache|db-shm|sqlite3?-shm)|.~|^(?:\.DS_Store|Thumbs\.db|nohup\.out|a\.out|core\.\d+|package-lock\.json|pnpm-lock\.yaml|go\.sum|\.coverage[\w.]*|coverage\.(?:xml|out|json|html)|lcov\.info|junit\.xml|CMakeCache\.txt|next-env\.d\.ts|\.terraform\.lock\.hcl|tfplan))$/;
/** Where tools keep what they can fetch again, below the home folder or the root. */
const TOOL_CACHE =
  /\/(?:\.npm|\.yarn\/berry|\.bun\/install|\.m2\/repository|\.ivy2|\.cargo\/(?:registry|git)|\.nuget\/packages|\.node-gyp|\.nvm\/versions|\.pyenv\/versions|\.rustup|go\/pkg|pnpm\/store|Library\/(?:Caches|Logs)|AppData\/(?:Local|Roaming)\/(?:npm-cache|NuGet|pnpm|(?:pip|uv|Yarn)\/[Cc]ache)|\.Trash|var\/(?:cache|lib\/apt\/lists))(?:\/|$)/;

/** For a path from the project's root, or from the home folder. */
export const isBuildOutput = (path: string, own: readonly string[] = []): boolean =>
  path.split('/').some((name) => BUILD_FOLDER.test(name) && !(name === 'coverage' && path.includes('src/'))) ||
  BY_PRODUCT.test(path.slice(path.lastIndexOf('/') + 1).slice(-100)) ||
  TOOL_CACHE.test(`/${path}`) ||
  own.some((glob) => matchesGlob(glob, path));

/** The outermost folder on a path whose name suggests output. It is output if git tracks nothing in it. */
export function likelyBuildFolder(path: string): string | undefined {
  const names = path.split('/');
  const at = names.findIndex((name) => LIKELY_BUILD_FOLDER.test(name));
  return at < 0 ? undefined : names.slice(0, at + 1).join('/');
}

export const isTemporary = (path: string): boolean =>
  /^\/(?:private\/)?(?:tmp|var\/tmp|var\/folders|dev\/shm)(?:\/|$)|\/AppData\/Local\/Temp\//.test(path);

export const isSecretsFile = (path: string): boolean =>
  /(?:^|\/)\.env(?:\.(?!example|sample|template|dist|test|bak|backup|tmp|old)[\w.]+)?$/.test(path);

const PROTECTED = [
  'algorithm-map.md',
  'plan.md',
  'plans.md',
  '*[-_.]plan.md',
  'plan[-_]*.md',
  '**/plans/**/*.md',
  'design.md',
  'architecture.md',
  'CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.md',
  'AGENTS.override.md',
  'GEMINI.md',
  'copilot-instructions.md',
  '.cursorrules',
  '.windsurfrules',
  '.clinerules',
  '**/.cursor/rules',
  '**/.claude/rules',
];

/** The last glob that matches decides. */
export function isProtected(path: string, own: readonly string[]): boolean {
  const usual = /\.mdc?$|rules(?:\/|$)/i.test(path) ? PROTECTED : [];
  const glob = [...usual, ...own].findLast((candidate) => matchesGlob(candidate.replace(/^!/, ''), path));
  return glob !== undefined && !glob.startsWith('!');
}

const withoutLogins = (text: string): string => text.slice(0, 2000).replace(/:\/\/[^\s/@]{1,200}@/g, '://');

export const looksLikeProduction = (text: string): boolean =>
  /(?<![a-z]|non-?|pre-?)(?:prod(?:uction|db)?|prd|live)(?![a-z])/i.test(withoutLogins(text));

/** A target that exists to be thrown away. A development or staging one is not: it holds somebody's work. */
export const looksDisposable = (text: string): boolean =>
  !looksLikeProduction(text) &&
  /(?<![a-z])(?:tests?(?:ing|db)?|unittest|pytest|e2e|ci|te?mp|scratch|throwaway|ephemeral|preview|pr-\d+)(?![a-z])|:memory:/i.test(
    withoutLogins(text),
  );
