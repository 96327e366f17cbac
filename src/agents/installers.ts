import { claudeCodeInstaller } from './claude-code/install.ts';
import type { Installer } from './installer.ts';

export const INSTALLERS: readonly Installer[] = [claudeCodeInstaller];
