name: weekly

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      FIREFOX: firefox
    strategy:
      fail-fast: false
      matrix:
        target: [latest, lowest, firefox, mutants, binder]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - if: matrix.target == 'firefox'
        uses: actions/setup-node@v6
        with:
          node-version-file: docs/book/package.json
      - if: matrix.target == 'binder'
        uses: mamba-org/setup-micromamba@v3
      - run: make ${{ matrix.target }}
