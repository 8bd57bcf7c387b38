#!/usr/bin/env bash
command=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["tool_input"]["command"])')

if grep -Eq 'git push.* (--force|-f)( |$)' <<<"$command"; then
  echo "No forced pushes. Pull, merge and push again." >&2
  exit 2
fi
