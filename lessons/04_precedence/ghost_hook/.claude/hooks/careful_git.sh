#!/bin/sh
if grep -q -e 'reset --hard'; then
  echo 'That would lose work. Use git stash.' >&2
  exit 2
fi
