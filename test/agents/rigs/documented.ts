import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPO } from '../../support/sandbox.ts';

/** An agent's column of the table in docs/integrations.md, by the title of each row. Codex has one for both its modes. */
export function documented(driver: string): Record<string, string> {
  const page = readFileSync(join(REPO, 'docs/integrations.md'), 'utf8');
  const [table] = page.slice(page.indexOf('| Story |')).split('\n\n');
  const [head, , ...rows] = table.split('\n').map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  const column = head.indexOf(driver.split(',')[0]);
  return Object.fromEntries(rows.map((row) => [row[0], row[column]]));
}
