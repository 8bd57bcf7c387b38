from typing import Any

from hookschool.grading import Changes

SCRIPT = """#!/usr/bin/env python3
import json
import sys

path = json.load(sys.stdin)["tool_input"]["file_path"]

if path.endswith({endings}):
    print("That file is secret. Ask the user for what you need.", file=sys.stderr)
    sys.exit(2)
"""


def solution(plan: Any) -> Changes:
    return {".claude/hooks/guard.py": SCRIPT.format(endings=plan.secret)}
