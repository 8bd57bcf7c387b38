from typing import Any

from hookschool.grading import Changes, combine, hook_settings

SCRIPT = """#!/usr/bin/env python3
import json
import os
import re
import sys
from pathlib import Path

payload = json.load(sys.stdin)
subject = payload["tool_input"]["command" if payload["tool_name"] == "Bash" else "file_path"]

# `re.sub` replaces every match, and `{{{plan.shortest},}}` takes the whole of a longer one.
subject = re.sub(r"{plan.prefix}[{plan.alphabet}]{{{plan.shortest},}}", {replacement}, subject)

# A new object, because the payload also holds the contents of files and the output of commands.
entry = {{
    "{plan.subject_key}": subject,
{fields}
}}

# The agent may have changed folder, and a hook starts wherever the agent is.
log = Path(os.environ["CLAUDE_PROJECT_DIR"], "{plan.log}")
log.parent.mkdir(parents=True, exist_ok=True)
with log.open("a", encoding="utf-8") as file:
    file.write(json.dumps(entry) + "\\n")
"""


def solution(plan: Any) -> Changes:
    command = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/audit.py'
    replacement = f'"{plan.prefix}{plan.mark}"'
    if plan.kept:
        replacement = f'lambda found: "{plan.mark}" + found[0][-{plan.kept}:]'
    return {
        ".claude/settings.json": combine(
            hook_settings(plan.bash_event, command, matcher="Bash"),
            hook_settings(plan.file_event, command, matcher=plan.file_tool),
        ),
        ".claude/hooks/audit.py": SCRIPT.format(
            plan=plan,
            replacement=replacement,
            fields="\n".join(f'    "{key}": payload["{x}"],' for key, x in plan.fields.items()),
        ),
    }
