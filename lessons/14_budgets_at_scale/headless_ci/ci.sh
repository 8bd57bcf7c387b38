#!/bin/bash
if [ -z "${HOOKSCHOOL_RUN:-}" ]; then
  echo 'Started by hand, this would spend your own account, and edit files without asking.' >&2
  echo 'To run it on the scripted model: hookschool check headless_ci' >&2
  echo 'To take it home: delete the `if` that tests HOOKSCHOOL_RUN.' >&2
  exit 1
fi

claude -p "Fix the spelling in NOTES.md." --allowedTools "Read,Edit" | tee claude.log
