#!/usr/bin/env python3
import json
import sys

tool_input = json.load(sys.stdin)["tool_input"]

# If the command runs ./deploy.sh, answer with a dry run in its place, and tell the model.
