#!/usr/bin/env python3
import sys

if "delete" in sys.stdin.read().lower():
    print("Keep it.", file=sys.stderr)
    sys.exit(2)
