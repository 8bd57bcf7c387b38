#!/usr/bin/env python3
"""Log every tool call as lines of JSON, with secrets masked.

A call gets one line when it is asked for, and another when it has run or failed. One with no second
line was refused. What files hold and what tools print is never logged.

Limits:
- Secrets are known by their shape or by the name beside them. A bare password is not.
- The agent can change the log, and nothing rotates it. Ship it elsewhere if it has to be evidence.
- If the log cannot be written, the user is warned and the call goes on.
"""

import fcntl
import json
import os
import re
import sys
from datetime import datetime, timezone
from pathlib import Path

LOG = ".claude/audit/calls.jsonl"
FIELDS = ["session_id", "agent_type", "hook_event_name", "tool_name", "tool_use_id", "cwd"]
CONTENTS = {"content", "old_string", "new_string", "new_source", "edits"}
LONGEST_VALUE = 2000

SECRET_NAME = (
    r"(?:secret|token|passw|passphrase|credential|(?:api|access|private)key|[_-](?:key|pass|pwd)\b)"
)
VALUE = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s'";&|]+)"""
# In each pattern, the first group is kept and the rest is masked.
SECRETS = [
    r"()-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*-----|\Z)",
    r"""(?i)((?:authorization|cookie)["']?: *["']?)[^'"\n]+""",
    r"(?i)(\bbearer +)[\w.~+/=-]{8,}",
    rf"""(?i)({SECRET_NAME}[\w-]{{0,40}}\\?["']? *[=:] *\\?){VALUE}""",
    rf"(?i)(--[\w-]{{0,40}}{SECRET_NAME}\w* +){VALUE}",
    r"(://[^\s/:@]*:)[^\s/]+(?=@)",
    r"""((?:\s-u|--user)[ =]*["']?[^\s:]+:)[^\s'"]+""",
    r"()\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|pypi-|AIza)[\w-]{16,}",
    r"()\b(?:A[KS]IA[A-Z0-9]{16}|eyJ[\w-]+\.[\w-]+\.[\w-]+)",
]


def masked(value, key=""):
    if key in CONTENTS:
        return f"({len(str(value))} characters)"
    if re.search(rf"(?i){SECRET_NAME}|authorization|cookie", key):
        return "***"
    if isinstance(value, dict):
        return {name: masked(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [masked(each) for each in value]
    if not isinstance(value, str):
        return value
    for pattern in SECRETS:  # before the cut, which could leave half a secret unrecognised
        value = re.sub(pattern, r"\1***", value)
    return value if len(value) <= LONGEST_VALUE else value[:LONGEST_VALUE] + "..."


def append(log, entry):
    os.umask(0o077)
    if not log.parent.exists():
        log.parent.mkdir(parents=True, exist_ok=True)
        (log.parent / ".gitignore").write_text("*\n")
    with log.open("a", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # parallel calls and other sessions write here too
        file.write(json.dumps(entry) + "\n")


if __name__ == "__main__":
    payload = json.load(sys.stdin.buffer)
    entry = {
        "time": datetime.now(timezone.utc).isoformat(timespec="milliseconds"),
        **{field: payload[field] for field in FIELDS if field in payload},
        "tool_input": masked(payload["tool_input"]),
    }
    append(Path(os.environ["CLAUDE_PROJECT_DIR"], LOG), entry)
