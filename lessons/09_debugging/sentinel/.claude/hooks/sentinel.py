#!/usr/bin/env python3
import sys

text = sys.stdin.read()

# Parse it, or fail loudly. Then report a Bash call on stderr.
