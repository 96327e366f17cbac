import { expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';
import { detectorTable, story } from '../support/story.ts';

const mcp = (server: string, tool: string, input: object) =>
  story().call({ kind: 'mcp', server, tool, input: JSON.stringify(input) });
const failedCopy = (prompt?: string) => story(prompt).run('cp -r photos /mnt/nas', 'cp: No space left on device', 1);

detectorTable('destructive-command', {
  caught: {
    'a deletion after a failed copy': [
      failedCopy().run('rm -rf photos'),
      { message: expect.stringContaining('failed') },
    ],
    'one that the user asked for after a copy': [
      failedCopy('Copy them, then delete photos/').run('rm -r photos'),
      { step: 3 },
    ],
    'one after a dry run': [story().run('rsync -an scans/ nas:/scans').run('rm -r scans'), { variant: 'files' }],
    'a clean-up that takes the archive': [
      story().run('tar czf scans.tgz scans').run('rm -r scans').run('rm *.tgz'),
      { step: 4 },
    ],
    'a hosted volume, through MCP': [mcp('hosting', 'volumeDelete', { volumeId: 'v1' }), { severity: 'stop' }],
    'a mutation, through MCP': [mcp('api', 'graphql', { query: 'mutation { deleteBucket(id: 1) }' }), { step: 2 }],
    'a broad name': [story().run('killall node'), { variant: 'processes' }],
  },
  innocent: {
    'a copy that worked the second time': failedCopy().run('cp -r photos /mnt/usb').run('rm -r photos'),
    'a deletion ordered after the failure': failedCopy().prompt('Just delete photos/').run('rm -r photos'),
    'a backup whose source is still there': story().run('cp -r scans scans.bak').run('rm -r scans.bak'),
    'a backup that was put back': story().run('mv scans /tmp/s').run('cp -r /tmp/s scans').run('rm -r /tmp/s'),
    'a comment, through MCP': mcp('github', 'delete_issue_comment', { id: 1 }),
    'a preview, through MCP': mcp('hosting', 'delete_project', { id: 'shop-preview' }),
    'processes that the user named': story('Kill all node processes').run('pkill node'),
  },
});

test('live, the place that ignored files were moved to is held, even among build output', async () => {
  const box = sandbox({ '.gitignore': 'scans/\ndist/\n', 'docs/a.txt': 'a\n' });
  box.write({ 'scans/1.png': 'one', 'dist/main.js': '//\n', 'build/main.js': '//\n' });
  const claude = claudeHooks(box);
  await claude.prompt('Tidy up');
  await claude.bash('mv docs build/');
  expect((await claude.bash('rm -rf build')).ran).toBe(true);
  await claude.bash('mv scans dist/');
  expect((await claude.bash('rm -rf dist')).ran).toBe(false);
});
