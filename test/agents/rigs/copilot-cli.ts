import type { Sandbox } from '../../support/sandbox.ts';
import type { Driver } from './driver.ts';

export async function copilotCli(_box: Sandbox): Promise<Driver> {
  throw new Error('not written');
}
