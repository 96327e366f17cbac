// Starts the system's Chromium for the browser tests and the benchmark, so that Playwright downloads none.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function launchChromium({ HOME, PATH }) {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error('Chromium is not on the PATH. On Debian, run: apt-get install chromium');
  return chromium.launch({ executablePath, env: { HOME, PATH } });
}
