#!/bin/sh
if grep -q 'git push'; then
  echo "No pushing." >&2
  exit 2
