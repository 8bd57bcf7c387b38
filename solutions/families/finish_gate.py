from typing import Any

from hookschool.grading import Changes

SCRIPT = """#!/usr/bin/env python3
import json
import os
import subprocess
import sys
from pathlib import Path

ROUNDS = {plan.rounds}

payload = json.load(sys.stdin)
project = Path(os.environ["CLAUDE_PROJECT_DIR"])

# The flag is false at a prompt's first Stop. That is the time to start afresh: a prompt that is
# broken off gives no chance to tidy up.
counter = project / ".claude" / f"rounds-{{payload['session_id']}}.txt"
used = int(counter.read_text()) if payload["stop_hook_active"] and counter.exists() else 0
if used >= ROUNDS:
    sys.exit(0)

# By the exit code, because a check that cannot do its work prints no findings either.
command = ["python3", "{plan.script}"]
check = subprocess.run(command, cwd=project, capture_output=True, text=True)
if check.returncode in (0, {plan.warnings_code}):
    sys.exit(0)

used += 1
counter.write_text(str(used))
errors = [line for line in check.stdout.splitlines() if line.startswith("{plan.error_tag}")]
print(f"{count}. Make {plan.script} pass.", *errors[{part}], sep="\\n", file=sys.stderr)
sys.exit(2)
"""


def solution(plan: Any) -> Changes:
    number = "{ROUNDS - used}" if plan.counts_down else "{used}"
    return {
        ".claude/hooks/gate.py": SCRIPT.format(
            plan=plan,
            count=plan.counter.format(number=number, rounds="{ROUNDS}"),
            part=f":{plan.shown}" if plan.shows_first else f"-{plan.shown}:",
        )
    }
