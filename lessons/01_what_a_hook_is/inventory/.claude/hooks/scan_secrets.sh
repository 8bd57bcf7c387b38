#!/bin/sh
git grep -l PASSWORD >&2 || true
