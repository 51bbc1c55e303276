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
