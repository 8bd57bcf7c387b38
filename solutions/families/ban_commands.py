from typing import Any

from hookschool.grading import Changes, hook_settings

SCRIPT = """#!/usr/bin/env python3
import json
import re
import sys

line = json.load(sys.stdin)["tool_input"]["command"]

# Whole words of each command, so that a mention or a longer name is not taken for the real thing.
blocked, asked = [], []
for command in re.split(r"&&|;", line):
    words = command.strip().removeprefix("./").split()
    name = " ".join(words[:2])
    if name == "bin/{plan.tool} {plan.blocked}":
        blocked.append(name)
    if name == "bin/{plan.other_tool} {plan.flagged}" and "{plan.flag}" {among} words:
        blocked.append(f"{{name}} {when} {plan.flag}")
    if name == "bin/{plan.tool} {plan.asked}":
        asked.append(name)

# The answer waits until the whole line is read, because a block wins over a question.
if blocked:
    print(f"Leave {{blocked[0]}} to a person.", file=sys.stderr)
    sys.exit(2)
if asked:
    answer = {{"permissionDecision": "ask", "permissionDecisionReason": f"Run {{asked[0]}}?"}}
    print(json.dumps({{"hookSpecificOutput": {{"hookEventName": "PreToolUse", **answer}}}}))
"""


def solution(plan: Any) -> Changes:
    command = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/rules.py'
    among, when = ("in", "with") if plan.flag_is_risky else ("not in", "without")
    return {
        ".claude/settings.json": hook_settings("PreToolUse", command, matcher="Bash"),
        ".claude/hooks/rules.py": SCRIPT.format(plan=plan, among=among, when=when),
    }
