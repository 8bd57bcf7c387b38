#!/bin/sh
if grep -q -e '--amend'; then
  echo 'Do not amend. Make a new commit.' >&2
  exit 2
fi
