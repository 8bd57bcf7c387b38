#!/usr/bin/env python3
import sys

if "/dist/" in sys.stdin.read():
    print("Generated.", file=sys.stderr)
    sys.exit(2)
