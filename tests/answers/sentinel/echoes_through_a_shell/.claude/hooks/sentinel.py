#!/usr/bin/env python3
import json
import os
import sys

os.system(f"echo 'PreToolUse {json.load(sys.stdin)['tool_input']['command']}' >&2")
