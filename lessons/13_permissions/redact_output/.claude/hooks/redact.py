#!/usr/bin/env python3
import json
import re
import sys

KEY = re.compile(r"acme_live_[A-Za-z0-9]{24}")

response = json.load(sys.stdin)["tool_response"]

# Answer with a copy of `response` in which each key is replaced.
