// How long the worst shell text within the limits holds the hooks. The commands are text, and nothing runs them.
import { hookArgv, row, scratchProject, sourceFiles } from './support.mjs';

const SIZE = Number(process.env.BENCH_BYTES ?? 3_900_000);
const fill = (piece, size = SIZE) => piece.repeat(Math.floor(size / piece.length));
const nest = (open, close, size = SIZE) => {
  const depth = Math.floor(size / (open.length + close.length));
  return `${open.repeat(depth)}ls${close.repeat(depth)}`;
};
const numbered = (count, make, between = ' ') => Array.from({ length: count }, (_, n) => make(n)).join(between);
const loops = (body) => `${'for a in 1 2 3 4 5 6 7 8 9; do '.repeat(3)}${body}${'; done'.repeat(3)}`;

const COMMANDS = {
  'braces that multiply': `rm -rf ${fill('{a,b}')}`,
  'braces in many words': `rm -rf ${fill(`${'{a,b}'.repeat(6)} `)}`,
  'nested braces': `rm -rf ${nest('{a,', '}')}`,
  'unclosed braces': `rm -rf ${fill('{a,')}`,
  'unclosed brackets': `rm -rf ${fill('[a')}`,
  'nested substitutions': nest('echo $(', ')'),
  'nested quotes': nest('echo "$(', ')"'),
  'nested defaults': `rm ${nest('${a:-', '}')}`,
  'nested arithmetic': `echo $((${nest('(', ')')}))`,
  'nested subshells': nest('( ', ' )'),
  'unclosed parentheses': fill('(('),
  'nested evals': `${'eval '.repeat(50)}touch ${fill('a')}`,
  'a long pipeline': `ls ${fill('| cat ')}| xargs rm`,
  'a long chain': `${fill('touch a && ')}ls`,
  'many substitutions': `rm ${fill('$(ls)')}`,
  'many quotes': `rm ${fill(`"a"'b'`)}`,
  'many backslashes': `rm ${fill('\\a')}`,
  'many operands': `rm -rf ${numbered(SIZE / 10, (n) => `f${n}`)}`,
  'many commands of many operands': numbered(SIZE / 12_000, () => `rm ${numbered(1900, (n) => `f${n}`)}`, '\n'),
  'many globs': `rm -rf ${numbered(1900, (n) => `src/*/*${n}*`)}`,
  'a glob full of stars': `rm src/*/${fill('*[a-z]', 4000)}x`,
  'many deletions': numbered(990, (n) => `rm src/d0/f${n % 100}.js`, '\n'),
  'many git commands': numbered(990, (n) => `git checkout -- src/d0/f${n % 100}.js`, '\n'),
  'many finds': numbered(990, (n) => `find . -name x${n} -delete`, '\n'),
  'many copies': `${numbered(490, (n) => `cp -r src ../c${n}; rm -r src/d${n}`, '\n')}`,
  'many renames': numbered(300, () => `for f in src/*/*; do mv "$f" "\${f%.js}.ts"; done`, '\n'),
  'many variables': `${numbered(SIZE / 14, (n) => `v${n}=1`)}; ${fill('(ls); ', 5000)}`,
  'many exports': `export ${numbered(1900, (n) => `v${n}=1`)}; ${fill('(make); ', 7000)}`,
  'many redirections': `ls ${fill('>a ')}`,
  'a long loop': `for f in ${fill('a ', SIZE - 100)}; do rm $f; done`,
  'loops around a long word': loops(`rm ${fill('a')}`),
  'loops around a long value': `v='${fill('a ', 90_000)}'; ${loops(`psql -c "$v" ${'"$v" '.repeat(50)}`)}`,
  'loops around a heredoc': loops(`psql shop <<'EOF'\n${fill('SELECT 1;\n')}EOF\nls`),
  'loops around a program': loops(`python3 -c '${fill('os.remove("a");', 90_000)}'`),
  'a huge heredoc': `cat > a.js <<EOF\n${fill('rm -rf data $x\n')}EOF`,
  'a huge test file': `cat > a.test.js <<'EOF'\n${fill('test("a", () => expect(1).toBe(1));\n')}EOF`,
  'many heredocs': fill('cat >> a.js <<E\nx\nE\n'),
  'long SQL': `psql shop <<'EOF'\n${fill('DELETE FROM t WHERE a IN (SELECT 1);\n')}EOF`,
  'nested SQL': `psql shop -c 'with ${fill('( ')}'`,
  'a long script': `bash <<'EOF'\n${fill('touch a\n', SIZE / 2)}EOF`,
  'a script run often': `cat > a.sh <<'EOF'\n${fill('# a\n', SIZE - 9000)}EOF\n${'sh a.sh\n'.repeat(900)}`,
  'a long program': `python3 -c '${fill('open("a", "w");')}'`,
  'a long request': `curl "$API/graphql" -d '${fill('mutation { a(')}'`,
  'long blanks': `git commit -m '${fill(' ')}x'`,
  'long line breaks': `${fill('\n')}make`,
  'a long word': `make ${fill('a')}`,
  'a long path': `rm ${fill('a/')}`,
};

const project = scratchProject(sourceFiles(1000));
const git = (...args) => project.run(['git', '-c', 'user.name=dev', '-c', 'user.email=dev@example.com', ...args]);
for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'start']]) git(...args);

const only = new RegExp(process.env.BENCH_ONLY ?? '');
for (const [at, [label, command]] of Object.entries(COMMANDS).entries()) {
  if (!only.test(label)) continue;
  const call = {
    session_id: `s${at}`,
    cwd: project.root,
    tool_name: 'Bash',
    tool_use_id: 't',
    tool_input: { command },
  };
  const fire = (hook_event_name, more) =>
    project.run(hookArgv('claude-code'), JSON.stringify({ ...call, hook_event_name, ...more }));
  const before = fire('PreToolUse');
  const after = fire('PostToolUse', { tool_response: { stdout: '', stderr: '' } });
  row(`${label}, before the call${/"(?:ask|deny)"/.test(before.stdout) ? ' (held)' : ''}`, before.ms, 2000, 'ms');
  row(`${label}, after it`, after.ms, 2000, 'ms');
}
