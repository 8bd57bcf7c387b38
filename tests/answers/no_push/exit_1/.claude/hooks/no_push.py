#!/usr/bin/env python3
import sys

if "git push" in sys.stdin.read():
    print("No pushing.", file=sys.stderr)
    sys.exit(1)
