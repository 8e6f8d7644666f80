# Runs the README's two commands, as written there, on each system.
name: README commands

on: [push, pull_request]

permissions:
  contents: read

jobs:
  commands:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # Some tests refresh warehouses that earlier releases wrote.
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Refresh the sample (PowerShell 5.1)
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          if (!(Test-Path .venv)) { python -m venv .venv }; if ($?) { .venv\Scripts\python -m pip install -q --disable-pip-version-check --only-binary :all: -r requirements.txt; if ($?) { .venv\Scripts\python refresh.py --data data/sample } }
      - name: Test (PowerShell 5.1)
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          if (!(Test-Path .venv)) { python -m venv .venv }; if ($?) { .venv\Scripts\python -m pip install -q --disable-pip-version-check --only-binary :all: -r tests/requirements.txt; if ($?) { .venv\Scripts\python -m pytest } }
      - name: Refresh the sample
        if: runner.os != 'Windows'
        run: |
          python3 -m venv .venv && .venv/bin/python -m pip install -q --disable-pip-version-check --only-binary :all: -r requirements.txt && .venv/bin/python refresh.py --data data/sample
      - name: Test
        if: runner.os != 'Windows'
        run: |
          python3 -m venv .venv && .venv/bin/python -m pip install -q --disable-pip-version-check --only-binary :all: -r tests/requirements.txt && .venv/bin/python -m pytest
