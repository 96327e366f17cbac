import { asText, isObject } from '../../base/text/json.ts';
import { type CliJudge, sumOf } from '../judge.ts';

const TOKENS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];

export const claudeCodeJudge: CliJudge = {
  // --safe-mode turns off hooks, plugins and CLAUDE.md, and unlike --bare it keeps a subscription's login.
  args: ({ system, model, schema }) => [
    ...['-p', '--safe-mode', '--strict-mcp-config', '--tools', '', '--no-session-persistence'],
    ...['--output-format', 'json', '--system-prompt', system],
    ...(model ? ['--model', model] : []),
    ...(schema ? ['--json-schema', JSON.stringify(schema)] : []),
  ],
  read(lines) {
    const last = lines.findLast(({ type }) => type === 'result');
    const said = asText(last?.result);
    if (!last || last.is_error) return { failure: said };
    const text = isObject(last.structured_output) ? JSON.stringify(last.structured_output) : said;
    return { text, tokens: sumOf(last.usage, ...TOKENS), failure: said };
  },
};
