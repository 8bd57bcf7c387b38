#!/usr/bin/env python3
import json
import sys

if "deploy.sh" in json.load(sys.stdin)["tool_input"].get("command", ""):
    print("Deploys go through CI. Say that the change is ready.", file=sys.stderr)
    sys.exit(2)
