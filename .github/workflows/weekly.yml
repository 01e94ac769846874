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
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: latest, python: "3.x"}
          - {target: mutants, python: "3.12"}
          - {target: binder, python: "3.12"}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: matrix.target == 'binder'
        uses: mamba-org/setup-micromamba@v2
      - run: make ${{ matrix.target }}
