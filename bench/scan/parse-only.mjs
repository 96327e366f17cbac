// The yardstick: read each file, split it at line feeds, and parse every line. It is faster than with node:readline.
import { readFileSync } from 'node:fs';
import { sessionFiles } from './sessions.mjs';

for (const file of sessionFiles(process.argv[2])) {
  const bytes = readFileSync(file);
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(10, start);
    if (end < 0) end = bytes.length;
    try {
      JSON.parse(bytes.toString('utf8', start, end));
    } catch {
      // Real files have the odd damaged line.
    }
  }
}
