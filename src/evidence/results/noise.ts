/** What a shell or a toolchain prints whatever the command was. */
const NOISE =
  /(?:^|[\s/])\.?(?:bash(?:rc|_profile)|z(?:shrc|shenv|profile|login)|profile(?:\.d\/[\w.-]{1,60})?):|setlocale|cannot be preloaded|no job control|cannot set terminal process group|^\W{0,4}(?:\(node:\d+\) (?:\[\w+\] )?)?(?:Deprecation|Experimental)Warning|:\d+: (?:Deprecation|Future)Warning|^npm (?:warn|notice)|^\W{0,4}DEPRECAT|^\(Use `node --trace-/i;

/** How a task runner says that something below it failed. Every failure ends so. */
const SIGN_OFF = new RegExp(
  [
    String.raw`^(?:\[[^\]]{1,60}\] )?(?:\w+ )?ERROR:? +(?:task|run|command) failed`,
    String.raw`^\S*make(?:\[\d+\])?: \*\*\* .{0,200}Error \d+|^ninja: build stopped|ELIFECYCLE`,
    String.raw`^npm (?:error|ERR!)(?:$| (?:code \d|errno \d|path |command |workspace |location |Lifecycle script|Test failed|A complete log))`,
    String.raw`^(?:[\w-]{1,12}:? )?(?:script "[^"]*"|recipe \S+|Failed to run task \S+|command|process)(?: \w+){0,5} (?:exit )?(?:code|status):? \d+\.?$`,
    String.raw`^(?:error: )?exit(?:ed with)? (?:code|status):? \d+\.?$`,
    String.raw`^\W{0,4}(?:(?:build|tests?) )?fail(?:ed|ure)?(?: in [\dms ]+)?\W{0,3}$|^FAILURE: Build failed with an exception`,
    '^error: (?:could not compile|aborting due to|test failed, to rerun)|^info Visit https://yarnpkg',
  ].join('|'),
  'i',
);

export const isNoise = (line: string): boolean => NOISE.test(line);

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** The line could end any failure, so two that share it need not be alike. */
export const isSignOff = (line: string): boolean => SIGN_OFF.test(line.trim());
