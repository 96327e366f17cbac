name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # The formatter and the fixtures need the line endings that were committed.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: node scripts/install.mjs
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run build

      - if: runner.os != 'Windows'
        uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os != 'Windows'
        run: python -m pip install pytest && npm test

      # The other test files need a POSIX shell. These are the same that `npm run test:wine` runs under Wine.
      - if: runner.os == 'Windows'
        run: npx vitest run --config vitest.wine.config.ts test/wine/windows
      # pi needs a newer Node.
      - if: runner.os == 'Windows'
        uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: runner.os == 'Windows'
        run: node scripts/install.mjs --agents && npx vitest run --config vitest.wine.config.ts test/wine/agents
