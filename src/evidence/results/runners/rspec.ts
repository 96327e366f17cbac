import { addCounts, blockAfter, emptyReading, failureFrom, placeIn, type Runner } from './runner.ts';

const SUMMARY = /^(\d+) examples?, (\d+) failures?(?:, (\d+) pending)?(, \d+ errors? occurred outside)?/;
const END_OF_FAILURE = /^ {2}\d+\) |^\S/;

export const rspec: Runner = {
  name: 'rspec',
  hints: [' examples, ', ' example, ', 'Failure/Error:', 'rspec ./', "rspec './"],
  read(lines) {
    const reading = emptyReading();
    let listingPending = false;
    for (const [index, line] of lines.entries()) {
      const summary = SUMMARY.exec(line);
      if (summary) {
        const [run = 0, failed = 0, skipped = 0] = summary.slice(1, 4).map((amount) => Number(amount ?? 0));
        if (run > 0) addCounts(reading, { passed: run - failed - skipped, failed, skipped });
        if (summary[4]) reading.verdict = 'fail';
      }
      if (/^\S/.test(line)) listingPending = line.startsWith('Pending: (');
      const [, path, at, listed] = /^rspec '?(?:\.\/)?([^\s:[]+)(?::(\d+)|\[[\d:]+\]'?) # (.+)/.exec(line) ?? [];
      if (listed) reading.failures.push({ test: listed, reason: '', path, ...(at && { line: Number(at) }) });
      const test = /^ {2}\d+\) (.+)/.exec(line)?.[1];
      if (!test) continue;
      const block = blockAfter(lines, index, END_OF_FAILURE);
      // A pending example is explained too, but starts with a comment.
      if (listingPending) reading.skipped.push(test);
      else if (/^ +(?:Failure\/Error:|Got \d+ failure)/.test(block[0] ?? '')) {
        const frames = block.filter((text) => /^ +# \S+:\d/.test(text));
        // The failing line of source comes first, and changes with every edit to it.
        const said = block.slice(1).filter((text) => !frames.includes(text));
        const place = placeIn(frames.filter((text) => !text.includes('/gems/')).map((text) => text.replace('./', '')));
        reading.failures.push({ ...failureFrom(test, said), ...place });
      }
    }
    return reading;
  },
};
