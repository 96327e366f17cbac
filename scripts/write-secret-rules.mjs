// Writes src/base/text/secrets/secretlint.json from the installed secretlint rules. A test fails where the two differ.
// The package itself is too large to load in a hook, so only its patterns are taken, each with the words it starts with.
import { writeFileSync } from 'node:fs';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/** These match more than the secret, or only a whole one. Our rules for URLs, names and private keys stand in. */
const NOT_TOKENS = /(?:basicauth|database-connection-string|privatekey|gcp|filter-comments)$/;
/** After any boundary: literal text, a choice of words, and more literal text. */
const START = /^(?:\\b|\(\?<![^)]+\))?((?:[\w:-]|\\[./])*)(?:\((?:\?:|\?<\w+>)?([\w|[\]-]+)\)([\w-]*))?(.?)/;

/** A rule keeps its patterns to itself, so it is run on a text that notes what it is asked to match. */
function patternsOf(rule) {
  const patterns = [];
  const content = {
    matchAll(pattern) {
      patterns.push(pattern);
      return [];
    },
  };
  const context = { createTranslator: () => () => '', report() {} };
  rule.create(context, { enableIDScanRule: true }).file({ content, filePath: 'text', ext: '' });
  return patterns;
}

function startsOf({ source }) {
  const [, head, choice = '', tail = '', next] = START.exec(source);
  const starts = choice
    .split('|')
    .map((word) => head.replaceAll('\\', '') + (word.includes('[') ? word.split('[')[0] : word + tail));
  return /[?*]/.test(next) || starts.some((start) => start.length < 3) ? [] : starts;
}

const table = rules
  .filter(({ meta }) => !NOT_TOKENS.test(meta.id))
  .flatMap((rule) =>
    patternsOf(rule).map((pattern) => {
      // OpenAI's pattern is a choice of two, which both start alike.
      const starts = rule.meta.id.endsWith('openai') ? ['sk-'] : startsOf(pattern);
      return { rule: rule.meta.id.split('-rule-')[1], starts, source: pattern.source, flags: pattern.flags };
    }),
  )
  // What has no fixed start goes by a name, as in `aws_secret_access_key = …`.
  .filter(({ starts }) => starts.length);
writeFileSync(process.argv[2] ?? 'src/base/text/secrets/secretlint.json', `${JSON.stringify(table, null, 2)}\n`);
