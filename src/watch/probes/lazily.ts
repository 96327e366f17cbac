/** Runs `use` on a module that is loaded when first needed. After that it does not wait, which a long scan notices. */
export function lazily<Module>(
  load: () => Promise<Module>,
): <Result>(use: (module: Module) => Result) => Result | Promise<Result> {
  let loaded: Module | undefined;
  return (use) =>
    loaded
      ? use(loaded)
      : load().then((module) => {
          loaded = module;
          return use(module);
        });
}
