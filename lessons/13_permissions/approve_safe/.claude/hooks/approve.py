#!/usr/bin/env python3
import json
import sys

command = json.load(sys.stdin)["tool_input"]["command"]

# If the whole command is a listed one, approve it. Otherwise, print nothing.
