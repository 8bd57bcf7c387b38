#!/usr/bin/env python3
import json
import sys

payload = json.load(sys.stdin)
command = payload["tool_input"]["command"]

# If the command is a push, say why it may not run, and block it.
