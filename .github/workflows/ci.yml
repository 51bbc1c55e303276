name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # Debian, as on the Pi, with the oldest Python that the referee supports. Ubuntu's Chromium is a snap,
    # which cannot open the tests' files in /tmp.
    container:
      image: python:3.11-bookworm
      # The tests wait for killed processes to go, so something must reap them.
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # npm fetches the JavaScript linter and the simulator's hand.
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
      # .ci/newest fetches the newest Python with it.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/run

  # What a laptop's owner gets. Most of the tests need Linux, so this runs the commands and those that do not.
  laptop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . httpx pytest
      - run: referee demo
      - run: referee live --demo --no-page
      - run: >-
          python -m pytest tests/store/test_bin.py tests/web/test_addresses.py tests/web/test_guard.py
          tests/web/test_serving.py tests/web/test_uploads.py
