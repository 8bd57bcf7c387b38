#!/bin/sh
git branch --show-current >&2
