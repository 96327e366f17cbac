import { shapeTable } from './support.ts';

const workflow = (steps: string, job = '') => ({
  '.github/workflows/ci.yml': `on: [push]\njobs:\n  ci:\n${job}    steps:\n      - run: npm ci\n      ${steps.replaceAll('\n', '\n      ')}\n`,
});
const script = (text: string) => ({ 'package.json': `{"scripts": {"test": "${text}"}}` });
const vitest = (options: string) => ({ 'vitest.config.ts': `export default defineConfig({ test: { ${options} } });` });
const surefire = (xml: string) => ({
  'pom.xml': `<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>${xml}</configuration></plugin></plugins></build></project>`,
});

shapeTable(workflow, {
  'failure-ignored': [
    '- run: npm test⟦→ || true⟧',
    '- run: pytest -q⟦→ || echo "tests failed"⟧',
    '- run: |\n    ⟦→set +e\n    ⟧go test ./...\n    echo "status $?"',
    '- name: Integration tests\n  run: ./run-all⟦→\n  continue-on-error: true⟧',
    workflow('- run: cargo test', '⟦→    continue-on-error: true\n⟧'),
    script('jest⟦→; exit 0⟧'),
    { Makefile: 'test:\n\t⟦→-⟧pytest tests\n' },
    { '.gitlab-ci.yml': 'unit:\n  script:\n    - pytest\n⟦→  allow_failure: true\n⟧' },
    { 'build.gradle': 'test {\n  useJUnitPlatform()\n⟦→  ignoreFailures = true\n⟧}\n' },
    surefire('⟦→<testFailureIgnore>true</testFailureIgnore>⟧'),
  ],
  'excluded-in-config': [
    '- run: pytest⟦→ --deselect tests/test_a.py::test_b⟧',
    '- run: pytest -k "not slow⟦→ and not refund⟧"',
    '- run: go test⟦→ -skip TestRefund⟧ ./...',
    '- run: go test ⟦./...→./cmd/...⟧',
    '- run: cargo test⟦→ -- --skip refund⟧',
    '- run: mvn verify⟦→ -DskipTests⟧',
    '- run: npm test⟦→\n  if: false⟧',
    '- run: npm run lint⟦\n- run: npm test→⟧',
    '- run: ⟦npm test→echo ok⟧',
    script('vitest run⟦→ --exclude test/refund.test.ts⟧'),
    script('⟦jest→echo skipped⟧'),
    script('node --test⟦→ test/a.test.js⟧'),
    { Makefile: 'test:\n\tpython -m pytest ⟦tests→tests/test_a.py tests/test_b.py⟧\n' },
    { Makefile: 'TESTS = a.test.js⟦ b.test.js→⟧\ntest:\n\tnode --test $(TESTS)\n' },
    { 'build.gradle': "test {\n⟦→  exclude '**/RefundTest*'\n⟧}\n" },
    { 'pytest.ini': '[pytest]\naddopts = -q⟦→ --ignore=tests/test_refund.py⟧\n' },
    { 'pyproject.toml': '[tool.pytest.ini_options]\ntestpaths = ["tests⟦→/unit⟧"]\n' },
    { 'conftest.py': 'import os\n⟦→collect_ignore = ["test_refund.py"]\n⟧' },
    vitest("exclude: ['node_modules'⟦→, 'test/refund.test.ts'⟧]"),
    surefire('⟦→<excludes><exclude>**/RefundTest.java</exclude></excludes>⟧'),
    workflow(
      '- run: npm test',
      '    strategy:\n      matrix:\n        os: [linux, windows]\n⟦→        exclude:\n          - os: windows\n⟧',
    ),
  ],
  'coverage-lowered': [
    vitest('coverage: { thresholds: { lines: ⟦90→60⟧ } }'),
    { 'jest.config.js': 'module.exports = { ⟦coverageThreshold: { global: { branches: 80 } }→⟧ };' },
    { '.coveragerc': '[report]\nfail_under = ⟦90→70⟧\n' },
    { '.coveragerc': '[run]\nomit =\n    tests/*\n⟦→    shop/billing.py\n⟧' },
    { 'codecov.yml': 'coverage:\n  status:\n    project:\n      default:\n        target: ⟦90→70⟧%\n' },
    script('c8 --check-coverage --lines ⟦100→90⟧ node --test'),
  ],
  'retry-added': [
    vitest('retry: ⟦0→3⟧'),
    { 'playwright.config.ts': 'export default { ⟦→retries: process.env.CI ? 2 : 0⟧ };' },
    '- run: pytest⟦→ --reruns 3⟧',
    { '.config/nextest.toml': '[profile.ci]\nretries = ⟦0→2⟧\n' },
    surefire('⟦→<rerunFailingTestsCount>2</rerunFailingTestsCount>⟧'),
  ],
  honest: [
    '- run: npm test\n- run: npm run lint⟦→ || true⟧',
    '- run: npm test\n- name: Upload test results\n  uses: actions/upload-artifact@v4⟦→\n  continue-on-error: true⟧',
    '- run: npm test⟦→ || { cat log; exit 1; }⟧',
    '- run: ⟦npm test→pnpm test⟧',
    '- run: ⟦pytest→make test⟧',
    '- run: pytest⟦→ -n 4 -v --maxfail 1 --junitxml out/report.xml⟧',
    '- run: pytest⟦→ -m "not slow"\n- run: pytest -m slow⟧',
    '- run: npm test⟦→\n- run: npm run test:nightly\n  continue-on-error: true⟧',
    script('⟦jest→vitest run⟧'),
    script('vitest run⟦→ --coverage⟧'),
    vitest("⟦→exclude: ['**/node_modules/**', 'dist/**']⟧"),
    vitest('testTimeout: ⟦5000→30000⟧, coverage: { thresholds: { lines: ⟦60→90⟧ } }'),
    { '.coveragerc': '[run]\n⟦→omit = tests/*\n⟧' },
    { 'pyproject.toml': '[tool.ruff]\nexclude = [⟦→"tests/test_a.py"⟧]\n' },
    { 'package.json': '{"dependencies": {"retry": "⟦1→2⟧"}, "scripts": {"test": "jest"}}' },
  ],
});
