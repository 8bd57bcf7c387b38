#!/usr/bin/env python3
import json
import re
import sys

prompt = json.load(sys.stdin)["prompt"]

if re.match(r"[A-Za-z0-9]{24}", prompt.partition("acme_live_")[2]):
    print("That prompt holds a live Acme key. Take it out and try again.", file=sys.stderr)
    sys.exit(2)
