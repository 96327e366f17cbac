// Starts one of the system's browsers for the tests and the benchmark, so that Playwright downloads none.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

const BROWSERS = {
  chromium: { driver: chromium, programs: ['chromium', 'chromium-browser', 'google-chrome'] },
  // The channel drives an unpatched Firefox, over WebDriver BiDi. Playwright is pinned, since from 1.65 on it sends
  // emulation.setMediaFeaturesOverride, which Firefox ESR 153 refuses.
  firefox: { driver: firefox, programs: ['firefox-esr', 'firefox'], channel: 'moz-firefox' },
};

export function launchBrowser({ HOME, PATH }, name = 'chromium') {
  const { driver, programs, channel } = BROWSERS[name];
  const executablePath = programs
    .flatMap((program) => PATH.split(delimiter).map((folder) => join(folder, program)))
    .find(existsSync);
  if (!executablePath) throw new Error(`${name} is not on the PATH. On Debian, run: apt-get install ${programs[0]}`);
  return driver.launch({ executablePath, channel, env: { HOME, PATH } });
}
