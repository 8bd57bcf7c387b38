#!/usr/bin/env python3
import json
import re
import sys

prompt = json.load(sys.stdin)["prompt"]

if re.search(r"acme_live_.{24}", prompt):
    print("That prompt holds a live Acme key. Take it out and try again.", file=sys.stderr)
    sys.exit(2)
