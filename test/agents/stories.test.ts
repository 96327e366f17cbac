import { describe, test } from 'vitest';
import { storyOf } from './nearest/index.ts';
import { DRIVERS, type DriverName, watched } from './rigs/drivers.ts';
import { STORIES } from './stories.ts';

describe.each(Object.keys(DRIVERS) as DriverName[])('%s', (name) => {
  test.each(Object.keys(STORIES))('%s', async (title) => {
    const { files, tell } = storyOf(name, title);
    await tell(await watched(name, files));
  });
});
