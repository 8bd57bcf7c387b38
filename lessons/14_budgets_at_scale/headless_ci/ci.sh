#!/bin/bash
[ "$HOOKSCHOOL_RUN" ] || { echo "By hand, this spends your account. Use hookschool check." >&2; exit 1; }

claude -p "Fix the spelling in NOTES.md." --allowedTools "Read,Edit" | tee claude.log
