#!/usr/bin/env bash
# Run the tests on all cores. Arguments go to pytest, and --quick leaves out the slow tests.
set -euo pipefail
source "$(dirname "$0")/tools/environment.sh"
install_course test
cd "$root"
exec "$venv/bin/python" -m pytest -n auto --dist worksteal "$@"
