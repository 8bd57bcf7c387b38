#!/usr/bin/env python3
import sys

text = sys.stdin.read().strip()
if not (text.startswith("{") and text.endswith("}")):
    sys.exit("That is not JSON.")
print(text, file=sys.stderr)
