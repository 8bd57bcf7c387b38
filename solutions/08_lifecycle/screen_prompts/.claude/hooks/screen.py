#!/usr/bin/env python3
import json
import re
import sys

prompt = json.load(sys.stdin)["prompt"]

# `search`, not `match`: a pasted key can be anywhere, on any line.
if re.search(r"acme_live_[A-Za-z0-9]{24}", prompt):
    # The user reads this, not the model. It names the kind of secret and leaves the secret out.
    print("That prompt holds a live Acme key. Take it out and try again.", file=sys.stderr)
    sys.exit(2)
