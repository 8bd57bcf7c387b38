#!/usr/bin/env bash
# Gradescope runs this once, to build the image.
set -euo pipefail
cd "$(dirname "$0")"

find_python() {
  for candidate in python3 python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11) or sys.version_info.releaselevel != "final")' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

if ! { command -v git && command -v jq && find_python; } >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  apt-get install -y git jq python3-venv
  if ! find_python >/dev/null; then
    # Ubuntu 22.04's own python3 is too old, and its python3.11 is a release candidate.
    apt-get install -y software-properties-common
    add-apt-repository -y ppa:deadsnakes/ppa
    apt-get install -y python3.12 python3.12-venv
  fi
fi

"$(find_python)" -m venv venv
venv/bin/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
tar -xf course.tar -C "$(venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
# Better a build that fails than an image that cannot grade.
venv/bin/python -m hookschool.classroom.gradescope.container ready "$PWD"
