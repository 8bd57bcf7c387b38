#!/bin/sh
if grep -q -e 'git clean'; then
  echo 'Leave untracked files alone.' >&2
  exit 2
fi
