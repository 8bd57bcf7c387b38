name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # Debian, for its Chromium. Privileged, so that bubblewrap can make its namespaces.
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run

  # No container and no bubblewrap, as in the example in docs/testing.md.
  landlock:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ./test.sh tests/sandbox/test_canaries.py tests/sandbox/test_real_projects.py -k "not bubblewrap"

  # What a learner needs, and Seatbelt against the canaries.
  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: ./test.sh tests/course/test_exercises.py -k "the_solution or the_starter"
      - run: ./test.sh tests/harness/test_runaways.py tests/workspace/test_cells.py
      - run: ./test.sh tests/sandbox/test_canaries.py tests/sandbox/test_real_projects.py
