#!/usr/bin/env bash
# Open the course. Arguments go to `hookschool start`.
set -euo pipefail
source "$(dirname "$0")/tools/environment.sh"
install_course ""
exec "$venv/bin/python" -m hookschool start "$@"
