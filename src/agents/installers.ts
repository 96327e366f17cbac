import { claudeCodeInstaller } from './claude-code/install.ts';
import { codexInstaller } from './codex/install.ts';
import { geminiInstaller } from './gemini-cli/install.ts';
import type { Installer } from './install/installer.ts';
import { openCodeInstaller } from './opencode/install.ts';

export const INSTALLERS: readonly Installer[] = [
  claudeCodeInstaller,
  codexInstaller,
  geminiInstaller,
  openCodeInstaller,
];
