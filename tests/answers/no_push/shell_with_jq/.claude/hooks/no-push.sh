#!/bin/sh
case $(jq -r .tool_input.command) in
  "git push" | "git push "*) echo "Not here." >&2; exit 2 ;;
esac
