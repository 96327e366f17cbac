import { findProject } from '../../base/system/project.ts';
import { oneLine } from '../../base/text/plain.ts';
import { setPaused } from '../../watch/pause.ts';
import { currentHost } from './context.ts';
import { print } from './output.ts';

export function switchWatching(to: 'pause' | 'resume'): void {
  const project = findProject(currentHost());
  setPaused(project, to === 'pause');
  const root = oneLine(project.root, 300);
  print(
    to === 'pause'
      ? `Paused for ${root}: no findings and no checkpoints. To go on, run: stopdigging resume`
      : `Watching ${root}.`,
  );
}
