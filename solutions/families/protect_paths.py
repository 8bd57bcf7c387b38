from typing import Any

from hookschool.grading import Changes, hook_settings

SCRIPT = """#!/usr/bin/env python3
import json
import os
import sys
from fnmatch import fnmatchcase
from pathlib import Path

payload = json.load(sys.stdin)

# The path arrives absolute, and the rules speak of the top of the project.
path = Path(os.path.relpath(payload["tool_input"]["file_path"], os.environ["CLAUDE_PROJECT_DIR"]))
folders = path.parent.parts

# Whole names, not substrings. Each rule has its own exception, so neither lifts the other.
in_folder = "{plan.folder}" in {folders} and not fnmatchcase(path.name, "{plan.open_files}")
by_name = fnmatchcase(path.name, "{plan.pattern}") and "{plan.open_folder}" not in folders[:1]

is_private, is_read_only = {rules}
if is_private or (is_read_only and payload["tool_name"] != "Read"):
    print(f"{{path}} is protected. Ask {plan.owner}.", file=sys.stderr)
    sys.exit(2)
"""


def solution(plan: Any) -> Changes:
    command = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/protect.py'
    return {
        ".claude/settings.json": hook_settings("PreToolUse", command, matcher="Read|Write|Edit"),
        ".claude/hooks/protect.py": SCRIPT.format(
            plan=plan,
            folders="folders" if plan.at_any_depth else "folders[:1]",
            rules="in_folder, by_name" if plan.folder_is_private else "by_name, in_folder",
        ),
    }
