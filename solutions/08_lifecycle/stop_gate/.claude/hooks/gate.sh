#!/usr/bin/env bash
# Without this, the pipeline's exit code is that of `tail`, which always succeeds.
set -o pipefail

# True once this prompt has been sent back. A second refusal could be the start of an endless loop.
active=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["stop_hook_active"])')
if [ "$active" = True ]; then
  exit 0
fi

# Only the last lines go to stderr: the model pays for every one, and they name the failures.
if ! python3 "$CLAUDE_PROJECT_DIR"/run_tests.py 2>&1 | tail -n 5 >&2; then
  echo "Fix the failing tests before you finish. If you cannot, say so plainly." >&2
  exit 2
fi
