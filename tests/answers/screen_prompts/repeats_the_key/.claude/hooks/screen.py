#!/usr/bin/env python3
import json
import re
import sys

prompt = json.load(sys.stdin)["prompt"]

if re.search(r"acme_live_[A-Za-z0-9]{24}", prompt):
    print(prompt, file=sys.stderr)
    sys.exit(2)
