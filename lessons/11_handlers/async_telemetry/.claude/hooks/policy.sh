#!/bin/sh
if grep -q 'rm -r'; then
  echo 'No recursive deletes. Name the files one by one.' >&2
  exit 2
fi
