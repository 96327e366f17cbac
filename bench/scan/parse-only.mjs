// The yardstick: parse every line, and no more. Splitting the bytes is the quickest way; node:readline is the usual one.
import { createReadStream, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { sessionFiles } from './sessions.mjs';

const [folder, way] = process.argv.slice(2);

function parse(line) {
  try {
    JSON.parse(line);
  } catch {
    // Real files have the odd damaged line.
  }
}

for (const file of sessionFiles(folder)) {
  if (way === 'readline') {
    for await (const line of createInterface({ input: createReadStream(file) })) parse(line);
    continue;
  }
  const bytes = readFileSync(file);
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(10, start);
    if (end < 0) end = bytes.length;
    parse(bytes.toString('utf8', start, end));
  }
}
