name: Other versions

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest-sdk:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update -qq && apt-get install -y -qq bubblewrap jq
      - run: python3 tools/try_sdk.py

  lowest-allowed:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: pip install uv && uv venv && uv pip install --resolution lowest-direct --editable .
      - run: .ci/run # it keeps what is installed
