// The yardstick: parse every line, and no more. Splitting the bytes is the quickest way.
import { readFileSync } from 'node:fs';
import { sessionFiles } from './sessions.mjs';

const [folder] = process.argv.slice(2);

function parse(line) {
  try {
    JSON.parse(line);
  } catch {
    // Real files have the odd damaged line.
  }
}

for (const file of sessionFiles(folder)) {
  const bytes = readFileSync(file);
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(10, start);
    if (end < 0) end = bytes.length;
    parse(bytes.toString('utf8', start, end));
  }
}
