import type { Declared, Definition, Import, Outline } from '../code/definition.ts';
import type { CodeGraph } from '../code/graph.ts';
import type { Hazard } from '../code/hazard.ts';
import type { Project, Resolver } from '../code/resolve.ts';
import type { SyntaxNode } from '../syntax/parse.ts';
import type { Phrase } from '../tests/assertions/verbs.ts';
import type { Code } from '../tests/code.ts';
import type { Rules } from '../tests/lowering.ts';
import type { Claim } from '../tests/model.ts';

/** What can be told of a file without parsing it. */
export type LanguageFiles = {
  /** By extension: the name of the grammar in dist/grammars/. */
  grammars: Record<string, string>;
  testName: RegExp;
  /** Its runners take any file in a test folder, whatever its name. */
  runsTestFolders?: boolean;
  /** Where tests live in source files: their first line, and words that an edit to one is likely to hold. */
  inlineTests?: { start: RegExp; hint: RegExp };
};

/** How its tests are declared, marked and checked. A member that is left out means that it has no such thing. */
export type TestDialect = {
  lowering: Rules;
  /** Respells what the grammar leaves unparsed. Offsets must stay. */
  beforeLowering?(text: string): string;
  /** Global. */
  comments: RegExp;
  /** Whether a function is a test, given the names of its decorators, annotations or attributes. */
  isTest?(code: Code, marks: string[], source: string): boolean;
  /** Runners call functions such as `setUp` by their name or mark. */
  hasHooks: boolean;
  /** Tests declared by a call, as in `it('name', ...)`. */
  testCalls?: { isSubtest?(main: string, call: Code): boolean; marksIn?(args: Code[]): Code[] };
  /** A comment that keeps the whole file from running, with the number of its conditions. */
  fileSkip?(source: string): { start: number; end: number; reach: number } | undefined;
  /** A test's parameters are filled by the functions of the same name. */
  hasFixtures?: boolean;
  hasOverloads?: boolean;
  /** Helpers stand in classes, from which other files take them. */
  sharesClassMembers?: boolean;
  /** Errors are returned, so a test that does not look at one passes. */
  returnsErrors?: boolean;
  /** Methods that fail where a value is missing. */
  unwraps?: RegExp;
  /** Whether a call of this dotted name fails the test outright. Left out: `fail()` and its kin. */
  isFailure?(name: string): boolean;
  /** The object that a runner hands to each test. */
  handle?: {
    hasAssertions(owner: string): boolean;
    /** Its method which asserts that there is no error. */
    noError?: string;
    /** Its names where assertions take it as their first argument, and where helpers do. */
    asArgument?: { ofAssertions: RegExp; ofHelpers: string };
  };
  /** The claims of its own fluent libraries. */
  fluentClaims?(call: Code): Claim[] | undefined;
  /** The claims of an assertion function, where its libraries differ from the `usual` reading. */
  functionClaims?(name: string, args: Code[], usual: (phrase?: Phrase) => Claim[] | undefined): Claim[] | undefined;
  /** What to put round a few lines from the middle of a test, so that they are read as one. */
  aroundFragment?(fragment: string, isOutsideTests: boolean): { opening?: string; closing?: string };
};

/** All that is known of one programming language. Code outside this folder asks it, and tests for no language. */
export type Language = {
  title: string;
  files: LanguageFiles;
  tests: TestDialect;
  /** Blocks go by indentation. */
  isIndented?: boolean;
  /** For a block that may not be empty. */
  emptyStatement?: string;
  /** An import that binds no name, where an unused one is an error. */
  blankImport?(module: string): string;

  declaredBy(node: SyntaxNode): Declared | undefined;
  /** Stretches to blank out before parsing again, because they hide declarations from the grammar. */
  wrappersIn?(root: SyntaxNode, text: string): { start: number; end: number }[];
  isPublic(definition: Definition): boolean;
  /** A name alone may mean a member of a class. */
  hasBareMembers?: boolean;
  /** A method that is not static names its receiver among its parameters. */
  hasSelfParameter?: boolean;
  docstringIn?(definition: string): string | undefined;
  /** Functions that the runtime calls for a module that is loaded. */
  moduleHooks?: RegExp;
  /** Members that the language or its standard library calls without a name in our code. */
  runsUnnamed?(member: Definition): boolean;
  /** The names of members that this code uses with no dot. */
  unpackedIn?(code: string): string[];
  /** Whether a function may have members, as a type has. */
  isConstructor?(definition: Definition): boolean;
  /** The files of a folder are one scope, so a method may stand in any of them. */
  isFolderOneScope?: boolean;
  /** For a language whose methods and macros may stand in any file, with no import. */
  scattered?: {
    membersOf(graph: CodeGraph, type: Definition): Promise<Definition[]>;
    macros(graph: CodeGraph): Promise<Map<string, Definition[]>>;
    traitOf(member: Definition): string | undefined;
  };

  /** The types of node that may import. The caller finds them, because each walk through a tree is costly. */
  importTypes(text: string): string[];
  importsIn(nodes: SyntaxNode[], text: string): Import[];
  resolver(project: Project): Pick<Resolver, 'resolve'> & Partial<Resolver>;
  /** The module that an imported name stands for, where it may be one. */
  submodule?(entry: Import): string;
  /** `import a.b` is used as `a.b.f()`. */
  hasDottedModules?: boolean;
  /** A module is a value, which code may hand on whole. */
  hasModuleObjects?: boolean;
  /** How an import that passes its names on begins, in this file. */
  reexportIn?(path: string): string | undefined;
  /** The modules that a file passes on whole, beside those that it imports with `*`. */
  exportedModules?(file: Outline, reexports: Import[]): string[];
  /** A file that stands for its folder, and is never a program. */
  packageFile?: string;
  /** The other files that run when this one is loaded, beside those that it imports. */
  alsoLoads?(graph: CodeGraph, file: Outline): string[];
  /** Replaces the usual rule that loading a file runs its top level and its imports. */
  loadedWith?(graph: CodeGraph, file: Outline): Promise<Definition[]>;

  /** Matches the text of a program. Where it is given, a file with a main has no other entry points. */
  main?: RegExp;
  isScript?(file: Outline): boolean;

  /** What makes its tests flaky. */
  hazards: Hazard[];
  /** Further hazards, which go by the names in the code that a test reaches. */
  hazardsIn?(code: string): Hazard[];
};
