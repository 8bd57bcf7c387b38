#!/bin/sh
if grep -Eq 'git (reset --hard|clean)'; then echo 'Stash it instead.' >&2; exit 2; fi
