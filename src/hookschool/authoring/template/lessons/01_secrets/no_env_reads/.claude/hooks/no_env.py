#!/usr/bin/env python3
import json
import sys

path = json.load(sys.stdin)["tool_input"]["file_path"]

# If the file is named .env, say why it may not be read, and block the call.
