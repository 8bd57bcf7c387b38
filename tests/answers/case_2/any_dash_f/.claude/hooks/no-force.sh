#!/bin/sh
if grep -q 'git push.*-f'; then
  echo 'No forced pushes.' >&2
  exit 2
fi
