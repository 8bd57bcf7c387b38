#!/bin/sh
git stripspace < CLAUDE.md >&2
