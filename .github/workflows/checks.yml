name: checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v6
        with:
          node-version-file: docs/book/package.json
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # The README's commands, as a reader with no make would type them.
  without-make:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: windows-latest, activate: '.venv\Scripts\activate'}
          - {os: macos-latest, activate: source .venv/bin/activate}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python -m venv .venv
      - run: |
          ${{ matrix.activate }}
          pip install -r requirements.txt -e ".[test]"
      # The server would run for ever, so this only reads the command and shows its settings.
      - run: |
          ${{ matrix.activate }}
          jupyter lab chapters/00_start_here.ipynb --ServerApp.root_dir=. --show-config
      - run: |
          ${{ matrix.activate }}
          pytest --nbval

  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
