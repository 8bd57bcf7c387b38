#!/usr/bin/env python3
import json
import sys

prompt = json.load(sys.stdin)["prompt"]

# If the prompt holds a live key, stop it and tell the user why.
